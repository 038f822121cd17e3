/** The browser that `LINX_BROWSER` names, or else Chromium, from PATH and with its own networking off. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

function onPath(...names) {
  const path = process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
  if (!path) throw new Error(`these tests need \`${names[0]}\` on PATH`);
  return path;
}

const launchers = {
  chromium: () =>
    chromium.launch({
      executablePath: onPath("chromium", "chromium-browser"),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    }),
  // This channel drives a stock Firefox, by WebDriver BiDi.
  // Later releases of playwright-core send a command, for media features, that Firefox 153 ESR lacks.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: onPath("firefox", "firefox-esr"),
      firefoxUserPrefs: {
        "network.dns.disabled": true,
        "network.captive-portal-service.enabled": false,
        "dom.push.connection.enabled": false,
      },
    }),
};

export const browserName = process.env.LINX_BROWSER ?? "chromium";
if (!Object.hasOwn(launchers, browserName))
  throw new Error(`LINX_BROWSER is chromium or firefox, not ${browserName}`);

export const launch = launchers[browserName];
