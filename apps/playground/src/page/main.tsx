/** The page's entry. */
import { render } from "preact";
import "../styles/tokens.css";
import "../styles/controls.css";
import "../styles/shell.css";
import "../styles/editor.css";
import "../styles/panels.css";
import { App } from "./app.tsx";
import { Catalog } from "./state/catalog.ts";
import { Connection } from "./state/connection.ts";
import { examples } from "./state/examples.ts";
import { RunControl } from "./state/run-control.ts";
import { Store } from "./state/store.ts";

const spawn = (): Worker =>
  new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
const store = new Store(() => localStorage);

document.body.replaceChildren();
render(
  <App
    analyst={new Connection(spawn)}
    control={new RunControl(new Connection(spawn))}
    catalog={new Catalog(examples, store)}
    store={store}
  />,
  document.body,
);
