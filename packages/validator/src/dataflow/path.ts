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
import type { Mark } from "../report/diagnostic.ts";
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
  readonly loop: "repeats" | "stays in" | "leaves" | undefined;
}

interface Guess {
  readonly turn: Turn;
  /** What the route had tested until then. */
  readonly testedBefore: number;
}

export interface Route {
  readonly standing: Standing;
  /** The last few, for the message. */
  readonly turns: readonly Turn[];
  /** The last guess, if it was a fair one. */
  readonly guess: Guess | undefined;
  /** How often it has guessed that a loop goes on. */
  readonly laps: number;
  /** The origins of the values that it has guessed at. */
  readonly tested: number;
  /** The address of the last entrance or loop on the way. Routes that differ in it are not compared. */
  readonly lastLandmark: number;
  /** Set once it has entered a function, whose own route covers it. It lasts until its next guess. */
  readonly isVisitor: boolean;
}

const turnsShown = 3;

export function routeFrom(address: number, standing: Standing): Route {
  return {
    standing,
    turns: [],
    guess: undefined,
    laps: 0,
    tested: hidden,
    lastLandmark: address,
    isVisitor: false,
  };
}

/** A copy to change. Spreading gives routes many hidden classes, and makes each use several times slower. */
function draftOf(route: Route): { -readonly [Key in keyof Route]: Route[Key] } {
  const { standing, turns, guess, laps, tested, lastLandmark, isVisitor } =
    route;
  return { standing, turns, guess, laps, tested, lastLandmark, isVisitor };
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
  const turns = route.turns.filter(({ address }) => address !== turn.address);
  // That a loop has ended goes without saying.
  if (turn.loop !== "leaves") turns.push(turn);
  if (turns.length > turnsShown) turns.shift();

  const next = draftOf(route);
  next.turns = turns;
  return next;
}

/** The route goes on only for some values of these origins, wherever it meets others. */
export function testing(route: Route, origins: number): Route {
  if (origins === 0) return route;

  const { guess } = route;
  const next = draftOf(route);
  next.tested |= origins;
  next.guess = guess && {
    turn: guess.turn,
    testedBefore: guess.testedBefore | origins,
  };
  return next;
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
    isInevitable(route) || (repeats && route.guess?.turn.loop === "repeats");

  const turned = testing(turning(route, turn), origins);
  if (!isFair || !isOnlyGuess) return doubted(turned);

  const next = draftOf(turned);
  next.standing = "guessed";
  next.guess = { turn, testedBefore: route.tested };
  next.laps += Number(repeats);
  return next;
}

export function doubted(route: Route): Route {
  if (route.standing === "doubtful") return route;

  const next = draftOf(route);
  next.standing = "doubtful";
  next.guess = undefined;
  return next;
}

/** The route stands for every way to its block. `tested` is what all those ways have tested. */
export function settled(route: Route, tested = route.tested): Route {
  if (isInevitable(route) && tested === route.tested) return route;

  const next = draftOf(route);
  next.tested = tested;
  if (isInevitable(route)) return next;

  next.standing = "settled";
  next.turns = [];
  next.laps = 0;
  return next;
}

/** The route meets others with other tiles, so the guess that led to it counts again. */
export function rivalled(route: Route): Route {
  if (route.standing !== "settled") return route;
  if (!route.guess) return doubted(route);

  const next = draftOf(route);
  next.standing = "guessed";
  return next;
}

export function enteringLoop(route: Route, address: number): Route {
  const next = draftOf(route);
  next.lastLandmark = address;
  return next;
}

export function visiting(route: Route): Route {
  const next = draftOf(route);
  next.isVisitor = true;
  return next;
}

/** Where the two ways of one guess meet, and nothing else does, its value may be anything again. */
export function testedOnMeeting(routes: readonly Route[]): number {
  const [a, b] = routes.map(({ guess }) => guess);
  const areBothWays =
    routes.length === 2 &&
    a &&
    b &&
    a.turn.address === b.turn.address &&
    a.turn.way !== b.turn.way;
  return areBothWays && !a.turn.loop
    ? a.testedBefore | b.testedBefore
    : routes.reduce((all, { tested }) => all | tested, 0);
}

/** Gives `a` itself if it covers `b`. */
export function joinRoutes(a: Route, b: Route): Route {
  const tested = a.tested | b.tested;
  if (a.standing === "doubtful" && tested === a.tested) return a;
  return testing(doubted(a), b.tested);
}

export function marksOf(route: Route): Mark[] {
  const guess = route.standing === "guessed" ? route.guess?.turn : undefined;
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
