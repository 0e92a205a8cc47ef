/**
 * A transcript such as `f5d6c3`, a board string with the side to move, or a board string and moves.
 * The empty text is the start.
 */
export type Position = string;
/** A square from `a1` to `h8`, or `pass`. */
export type Move = string;
export type Color = "black" | "white";

export interface Options {
  /** `full` is the network of the desktop program. `small` loads sooner, and is weaker. */
  network?: "full" | "small";
  /** Whether to load the opening book. By default it comes with the full network. */
  book?: boolean;
  /** The size of the hash table in megabytes, 32 by default. */
  hash?: number;
  /** `scalar` uses no vector instructions for the search, and gives the same results. */
  kernel?: "simd128" | "scalar";
}

/** A search ends at the first limit that it reaches. With none, it takes about a second. */
export interface Limits {
  /** From 0 to 10. */
  level?: number;
  depth?: number;
  nodes?: number;
  /** In seconds. */
  move_time?: number;
}

export interface Watching<Step> {
  /** Is called with each step of the work. */
  onProgress?(step: Step): void;
  /** Is called a few thousand times a second. Once it returns true, the work ends early. */
  shouldStop?(): boolean;
}

export interface Question extends Watching<Analysis> {
  /** Scores this many moves, and lists them in `moves`. */
  moves?: number | "all";
  /** Gives each of those moves its `pv`. */
  lines?: boolean;
  /** The moves to consider. */
  among?: Move[];
}

export interface Analysis {
  /** The best move, or null once the game is over. */
  move: Move | null;
  /** The final margin in discs for the side to move. The empty squares go to the winner. */
  score: number;
  /** Whether the score is proven. */
  exact: boolean;
  /** The best line. */
  pv: Move[];
  moves?: { move: Move; score: number; book: boolean; firm: boolean; pv?: Move[] }[];
  /** With `wld`: the result for the side to move, or null if it is not proven. */
  wld?: "win" | "draw" | "loss" | null;
  depth: number;
  /** In percent, for a search that reached the end of the game. */
  confidence: number | null;
  book: boolean;
  empties: number;
  side: Color;
  nodes: number;
  seconds: number;
  stopped?: true;
}

export interface Judgement {
  /** From 1, with passes. */
  ply: number;
  color: Color;
  move: Move;
  score: number;
  best: Move;
  best_score: number;
  loss: number;
  exact: boolean;
  book: boolean;
}

export interface Review {
  moves: Judgement[];
  opening: string | null;
  /** The ply of the mistake that decided the game. */
  decided: number | null;
  /** Whether the game slid away in small steps instead. */
  slid: boolean;
}

export interface PositionFacts {
  /** 64 letters from a1: `X` for black, `O` for white and `-`. */
  board: string;
  side: Color;
  black: number;
  white: number;
  empties: number;
  /** Squares, only `pass`, or nothing after the end. */
  legal: Move[];
  /** Black's margin, once the game is over. */
  result: number | null;
  announcement: string | null;
  opening: string | null;
}

/** A game in Outflank's JSON format. */
export interface GameRecord {
  moves: Move[];
  black?: string;
  white?: string;
  event?: string;
  date?: string;
  result?: number | null;
  [field: string]: unknown;
}

export interface Games {
  games: GameRecord[];
  /** How many records are bad. `errors` describes the first 20. */
  unreadable: number;
  errors: string[];
}

/** An engine. Its methods run on the caller's thread, and throw an `Error` for bad input. */
export interface Outflank {
  /** Proves the score of perfect play, or with `wld` only whether it is a win, a draw or a loss. */
  solve(position: Position, question?: Question & { wld?: boolean }): Analysis;
  /** Searches within limits. With `book`, values come from the book where it has them. */
  search(position: Position, question?: Question & Limits & { book?: boolean }): Analysis;
  /** The network's score, with no search. */
  evaluate(position: Position): number;
  /** The move that the engine would play, with its book and the mistakes of its level. */
  choose(position: Position, limits?: Limits & { seed?: number }): Move | null;
  /** Judges each move of a game, which is text in any format or a record. Null if it is stopped. */
  review(
    game: string | GameRecord,
    options?: Limits & Watching<Judgement> & { exact?: number; book?: boolean },
  ): Review | null;
  /** The rules: the discs, the legal moves and the result. */
  position(position?: Position, options?: { scoring?: "japanese" | "european" }): PositionFacts;
  /** The board string after one more move. */
  play(position: Position, move: Move): Position;
  /** Reads games in any format, from text or from the bytes of a file, which may be zipped. */
  read(content: string | Uint8Array, options?: { format?: string; encoding?: string }): Games;
  /** Writes a game as text, such as `pgn`, `sgf`, `ggf` or `transcript`. */
  write(game: string | GameRecord, format: string): { text: string; warnings: string[] };
  /** Frees its table. The engine cannot be used after that. */
  close(): void;
}

/** Loads an engine. All engines of a thread share the weights, which are loaded once. */
export function load(options?: Options): Promise<Outflank>;
