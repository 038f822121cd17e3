/**
 * How a state came to a block, and so how much a violation in it proves.
 *
 * Where constants do not decide a branch, we guess, and go both ways. Two guesses
 * may contradict each other, as a first-iteration flag and a loop count do, so a
 * route is believed only while it has made one. The count starts again where all
 * routes agree, since whatever follows from there holds of every run that gets there.
 */
import type { Mark } from "../finding.ts";
import { hidden } from "./values.ts";

/**
 * - `certain`: every run that enters the function goes this way.
 * - `settled`: so does every run that reaches some block on the way.
 * - `guessed`: it takes one guess, which nothing that we know rules out.
 * - `doubtful`: no run may go this way.
 */
export type Standing = "certain" | "settled" | "guessed" | "doubtful";

/** One way out of a COND or CALL block. */
export interface Turn {
  readonly address: number;
  readonly way: "taken" | "not taken" | "called";
  /** What it does to the loop that its block is in, if there is one. */
  readonly loop?: "repeats" | "stays in" | "leaves";
}

export interface Route {
  readonly standing: Standing;
  /** The last few, for the message. */
  readonly turns: readonly Turn[];
  /** The last guess, if it was a fair one. */
  readonly guess?: Turn;
  /** How often it has guessed that a loop goes on. */
  readonly laps: number;
  /** The origins of the values that it has guessed at. */
  readonly tested: number;
  /** The address of the last entrance or loop on the way. */
  readonly since: number;
  /** Set once it has entered a function, whose own route covers it. It lasts until its next guess. */
  readonly isVisitor?: boolean;
}

const turnsShown = 3;

export function routeFrom(address: number, standing: Standing): Route {
  return { standing, turns: [], laps: 0, tested: hidden, since: address };
}

/** Whether every run that gets to some block on the route goes on along it. */
export function isInevitable({ standing }: Route): boolean {
  return standing === "certain" || standing === "settled";
}

/** A loop of unknown count is not believed to run longer than this, unless it heaps up tiles. */
export function hasRunLong({ laps }: Route): boolean {
  return laps > 2;
}

export function turning(route: Route, turn: Turn): Route {
  const earlier = route.turns.filter(({ address }) => address !== turn.address);
  // That a loop has ended goes without saying.
  const turns = turn.loop === "leaves" ? earlier : [...earlier, turn];
  return { ...route, turns: turns.slice(-turnsShown) };
}

/**
 * Any loop may go on. Any other guess in a loop may be at a flag or at a count
 * that is never zero, and so may one at a value that has been tested before.
 */
export function guessing(route: Route, turn: Turn, origins: number): Route {
  const repeats = turn.loop === "repeats";
  const isFair = repeats || (!turn.loop && (origins & route.tested) === 0);
  const isOnlyGuess =
    isInevitable(route) || (repeats && route.guess?.loop === "repeats");

  const next = { ...turning(route, turn), tested: route.tested | origins };
  if (!isFair || !isOnlyGuess) return doubted(next);

  const laps = route.laps + Number(repeats);
  return { ...next, standing: "guessed", guess: turn, laps };
}

export function doubted(route: Route): Route {
  return { ...route, standing: "doubtful", guess: undefined };
}

/** The route stands for every way to its block. */
export function settled(route: Route): Route {
  if (isInevitable(route)) return route;
  return { ...route, standing: "settled", turns: [], laps: 0 };
}

/** The route meets others with other tiles, so the guess that led to it counts again. */
export function rivalled(route: Route): Route {
  if (route.standing !== "settled") return route;
  return route.guess ? { ...route, standing: "guessed" } : doubted(route);
}

/** Gives `a` itself if it covers `b`. */
export function joinRoutes(a: Route, b: Route): Route {
  const tested = a.tested | b.tested;
  if (a.standing === "doubtful" && tested === a.tested) return a;
  return { ...doubted(a), tested };
}

export function marksOf(route: Route): Mark[] {
  const guess = route.standing === "guessed" ? route.guess : undefined;
  const decided = route.turns.filter(
    ({ address }) => address !== guess?.address,
  );

  const marks = decided.map((turn): Mark => [turn.address, wordsFor(turn)]);
  return guess ? [[guess.address, `if ${wordsFor(guess)}`], ...marks] : marks;
}

function wordsFor({ way, loop }: Turn): string {
  if (way === "called") return "called from here";
  const outcome = loop === "repeats" ? ", and the loop goes on" : "";
  return `this branch is ${way}${outcome}`;
}
