/**
 * How a state came to a block, and so how much a violation in it proves.
 *
 * Where constants do not decide a branch, we guess, and go both ways. Two guesses
 * may contradict each other, as a first-iteration flag and a loop count do, so a
 * route is believed only while it has made one. The count starts again where all
 * routes agree, since whatever follows from there holds of every run that gets there.
 *
 *         TMATMUL ...           certain: there has been no guess
 *         COND 1f, if a3 = 0    guesses at a3, which is now `tested`
 *         ACCCVT ...            settled: all runs that get here came this way
 *     1:  ACCCVT ...            two routes meet, one with ACC freed, so they are
 *                               rivals and each is guessed again: A9.6 is a warning
 *         COND 1b, if a4 = 0    a loop that goes on, which counts one of the `laps`
 *
 * Had the two met with the same tiles, they would go on as one settled route, with
 * a3 untested again. A route with two guesses, or with one at a tested value, is
 * doubtful: it reports nothing by itself, but can keep a finding from being an error.
 * bodies/paths.ts asks the same question of the branches within a body.
 */
import type { Mark } from "../finding.ts";
import { callersData, hidden } from "./values.ts";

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

interface Guess extends Turn {
  /** What the route had tested until then. */
  readonly testedBefore: number;
}

export interface Route {
  readonly standing: Standing;
  /** The last few, for the message. */
  readonly turns: readonly Turn[];
  /** The last guess, if it was a fair one. */
  readonly guess?: Guess;
  /** How often it has guessed that a loop goes on. */
  readonly laps: number;
  /** The origins of the values that it has guessed at. */
  readonly tested: number;
  /** The address of the last entrance or loop on the way. Routes that differ in it are not compared. */
  readonly lastLandmark: number;
  /** Set once it has entered a function, whose own route covers it. It lasts until its next guess. */
  readonly isVisitor?: boolean;
}

const turnsShown = 3;

export function routeFrom(address: number, standing: Standing): Route {
  return {
    standing,
    turns: [],
    laps: 0,
    tested: hidden,
    lastLandmark: address,
  };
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

/** The route goes on only for some values of these origins, wherever it meets others. */
export function testing(route: Route, origins: number): Route {
  if (origins === 0) return route;
  const guess = route.guess && {
    ...route.guess,
    testedBefore: route.guess.testedBefore | origins,
  };
  return { ...route, guess, tested: route.tested | origins };
}

/**
 * Any loop may go on, and may branch within itself on its caller's data. Any other
 * guess in a loop may be at a flag or at a count that is never zero, and so may one
 * at a value that has been tested before.
 */
export function guessing(route: Route, turn: Turn, origins: number): Route {
  const repeats = turn.loop === "repeats";
  const isOpen =
    !turn.loop || (turn.loop === "stays in" && (origins & callersData) !== 0);
  const isFair = repeats || (isOpen && (origins & route.tested) === 0);
  const isOnlyGuess =
    isInevitable(route) || (repeats && route.guess?.loop === "repeats");

  const next = testing(turning(route, turn), origins);
  if (!isFair || !isOnlyGuess) return doubted(next);

  const laps = route.laps + Number(repeats);
  const guess = { ...turn, testedBefore: route.tested };
  return { ...next, standing: "guessed", guess, laps };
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

/** Where the two ways of one guess meet, and nothing else does, its value may be anything again. */
export function testedOnMeeting(routes: readonly Route[]): number {
  const [a, b] = routes.map(({ guess }) => guess);
  const areBothWays =
    routes.length === 2 && a && b && a.address === b.address && a.way !== b.way;
  return areBothWays && !a.loop
    ? a.testedBefore | b.testedBefore
    : routes.reduce((all, { tested }) => all | tested, 0);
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
