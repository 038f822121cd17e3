import { shortenNames } from "./cpp-names.ts";
import { type Diagnostic, isInSource, type Label } from "./diagnostic.ts";

/** Demangles and shortens C++ names, unless the quoted source line has a mangled one to match. */
export function readable(diagnostic: Diagnostic): Diagnostic {
  const { message, labels, notes, help } = diagnostic;
  const culprit = labels[0]?.location;
  if (culprit && isInSource(culprit) && culprit.excerpt.includes("_Z"))
    return diagnostic;

  return {
    ...diagnostic,
    message: shortenNames(message),
    labels: labels.map(readableLabel),
    notes: notes?.map(shortenNames),
    help: help && shortenNames(help),
  };
}

function readableLabel({ location, message }: Label): Label {
  return {
    message: message && shortenNames(message),
    location: isInSource(location)
      ? location
      : {
          ...location,
          symbol: location.symbol && shortenNames(location.symbol),
          excerpt: location.excerpt && shortenNames(location.excerpt),
        },
  };
}
