// Stands for lodash where Chevrotain imports it. Lodash works out anew on each call what
// sort of collection, path or callback it has, and Chevrotain gives these only one sort.
import * as lodash from "lodash-es";

export * from "lodash-es";

const { isArray } = Array;

export function forEach(items, visit) {
  if (!isArray(items)) return lodash.forEach(items, visit);

  // A callback stops the loop by giving false.
  for (let at = 0, { length } = items; at < length; at++)
    if (visit(items[at], at, items) === false) break;
  return items;
}

export const map = (items, change) =>
  isArray(items) && typeof change === "function"
    ? items.map(change)
    : lodash.map(items, change);

export const isEmpty = (items) =>
  isArray(items) ? items.length === 0 : lodash.isEmpty(items);

export const includes = (items, item) =>
  isArray(items) ? items.includes(item) : lodash.includes(items, item);

export const clone = (items) =>
  isArray(items) ? items.slice() : lodash.clone(items);

export const flatten = (lists) => [].concat(...lists);
export const compact = (items) => items.filter(Boolean);
export const drop = (items, count = 1) => items.slice(count);
export const difference = (items, others) =>
  items.filter((item) => !others.includes(item));

export const { assign } = Object;
export const has = (object, key) => Object.hasOwn(Object(object), key);
export const keys = (object) => Object.keys(object ?? {});
export const values = (object) => Object.values(object ?? {});

export function pickBy(object, isWanted) {
  const picked = {};
  for (const key in object)
    if (isWanted(object[key])) picked[key] = object[key];
  return picked;
}
