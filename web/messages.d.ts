// The answers of the JSON dialect, as far as the pages use them. `protocol.md` is the contract.

type Color = "black" | "white";

interface ScoredMove {
  move: string;
  score: number;
  book: boolean;
  firm: boolean;
  pv: string[];
}

interface Analysis {
  move: string | null;
  score: number;
  exact: boolean;
  depth: number;
  confidence: number | null;
  nodes: number;
  seconds: number;
  moves?: ScoredMove[];
}

interface Judgement {
  ply: number;
  number: number | null;
  color: Color;
  move: string;
  score: number;
  best: string;
  best_score: number;
  loss: number;
  exact: boolean;
  book: boolean;
  mark: string;
  pv?: string[];
  choices?: { move: string; score: number; good: boolean; book?: true; firm?: boolean }[];
}

interface Heading {
  black: string;
  white: string;
  event: string;
  date: string;
  result: number | null;
}

interface Review extends Heading {
  index: number;
  black_loss: number;
  white_loss: number;
  black_endgame_loss: number;
  white_endgame_loss: number;
  opening: string | null;
  decided: number | null;
  slid: boolean;
  moves: Judgement[];
  annotated?: GameRecord;
  /** Why it could not be kept. */
  fault?: string;
}

interface Note {
  comment?: string;
  glyphs?: number[];
}

interface RecordedLine {
  moves: string[];
  annotations?: (Note & { ply: number })[];
}

interface GameRecord extends Heading, RecordedLine {
  start: string;
  tags?: Record<string, string>;
  ending?: "time" | "resignation" | "agreement" | "forfeit";
  variations?: (RecordedLine & { parent: number; ply: number })[];
}

interface Results {
  games: number;
  wins: number;
  draws: number;
  losses: number;
  margin: number | null;
}

interface Continuation extends Results {
  move: string;
  score: number | null;
  book: boolean;
  firm: boolean;
  opening: string | null;
  player_results?: Results;
}

interface Exploration extends Results {
  side: Color;
  exact: boolean;
  player: string | null;
  player_results?: Results;
  unreadable: number;
  moves: Continuation[];
  list: (Heading & { index: number })[];
}

interface Games {
  games: GameRecord[];
  unreadable: number;
  errors: string[];
}

interface About {
  levels: [number, number];
  endgames: [number, number];
  level: number | null;
  scoring: string;
  archive: boolean;
  input: number;
  started: number;
  human: number | null;
  opens_like: string | null;
}

type SavedGame = { name: string; modified: number } & (
  | (Heading & { moves: string[]; error?: undefined })
  | { error: string }
);

/** A position that is being set up. */
interface SetUpPosition {
  board: string;
  side: Color;
}

/** What the board showed before "How to play" was opened. */
interface BeforeLessons {
  target: Target;
  line: string[];
  setup: SetUpPosition | null;
}

/** What the page keeps with a saved game. */
interface ClientState {
  /** In an endgame drill, this is the user's colour and the margin that can be won. */
  endgame?: { color: Color; promised: number };
  /** In "How to play", this is the lesson and where to return to. */
  lesson?: { index: number; before: BeforeLessons };
}

/** What names a game in a request. One that is not saved yet comes with its record and state. */
interface Target {
  name: string;
  game?: Partial<GameRecord>;
  state?: ClientState;
}

interface Setup {
  color: Color;
  level: number | null;
  human: number | null;
  opens_like: string | null;
  clock: string | null;
  scoring: string;
  games: number | null;
  random: boolean;
  listed: boolean;
  margins?: number[];
}

type Edit =
  | { do: "keep" | "resign" | "run" | "pause" | "check_flag" }
  | { do: "add" | "delete" | "restore" | "promote" | "play" | "take_back"; line: string[] }
  | { do: "comment"; line: string[]; text: string; was: string }
  | { do: "mark"; line: string[]; glyph: number | null }
  | { do: "name"; black?: string; white?: string; event?: string; date?: string }
  | { do: "review"; line: string[]; review: Review }
  | { do: "start"; setup: Setup };

interface NodeInfo {
  parent: number | null;
  move: string | null;
  board: string;
  side: Color;
  legal: string[];
  opening: string | null;
  result: number | null;
  comment: string;
  glyph: number | null;
  trial?: true;
}

interface MatchView {
  game: number;
  games: number;
  over: boolean;
  /** The first player's colour in this game. The fields below are from that player's side. */
  color: Color;
  lead: number;
  points: [number, number];
  discs: number;
}

interface PlayView {
  humans: Record<Color, boolean>;
  level: number | null;
  human: number | null;
  opens_like: string | null;
  turn: Color | null;
  can_take_back: boolean;
  clocks: (Record<Color, number> & { increment: number; running_since: number | null }) | null;
  pass: { color: Color; turns: number } | null;
  match: MatchView | null;
  next: { name: string; game: GameRecord; setup: Setup } | null;
}

interface GameView {
  name: string;
  saved: boolean;
  discarded: boolean;
  fixed: boolean;
  fault: string | null;
  outcomes: { undo?: Edit | null; error?: string }[];
  game: GameRecord;
  play: PlayView | null;
  review: Review | null;
  state: ClientState;
  nodes: NodeInfo[];
}

interface DueCounts {
  due_moves: number;
  due_puzzles: number;
  next_due: number | null;
  moves: number;
  puzzles: number;
}

interface PhaseLosses {
  opening_loss: number | null;
  midgame_loss: number | null;
  endgame_loss: number | null;
  loss: number;
}

interface SeasonGroup extends Results, PhaseLosses {
  name: string;
  color?: Color;
  indices: number[];
}

interface SeasonGame extends PhaseLosses {
  index: number;
  date: string;
  opponent: string;
  color: Color;
  margin: number | null;
  opening: string | null;
  costliest: number | null;
}

interface SeasonSpot
  extends Pick<Judgement, "ply" | "number" | "move" | "score" | "best" | "best_score"> {
  index: number;
}

interface Departure extends Pick<Judgement, "color" | "ply" | "number" | "move"> {
  own: boolean;
  indices: number[];
  expected: string[];
}

interface SeasonAnswer extends Results, PhaseLosses {
  player: string;
  by_period: SeasonGroup[];
  by_opening: SeasonGroup[];
  by_game: SeasonGame[];
  recurring: { loss: number; spots: SeasonSpot[] }[];
  thrown_endgames: SeasonSpot[];
  records: { name: string | null; game: GameRecord }[];
  waiting: number[];
  departures: Departure[];
  new_puzzles: object[];
}

interface RepertoireAnswer {
  size: number;
  game: GameRecord;
  has_line: boolean;
  moves: { move: string; comment: string }[];
  gaps: { line: string[]; percent: number }[];
}

/** Each action's final answer. */
interface Answers {
  about: About;
  add_lines: { added: number };
  add_puzzles: { added: number };
  analyze: Analysis;
  answer: { right: boolean; expected: string[]; comment: string; next: string[] | null };
  archived: { game: GameRecord; ply: number | null };
  backup: { base64: string; count: number };
  book: { moves: { move: string; score: number; firm: boolean }[] };
  discard: { folder: string };
  due: DueCounts;
  edit: GameView;
  endgame: { position: string; score: number };
  exercise: { kind: string | null; moves?: string[]; position?: string; played?: string };
  explore: Exploration;
  export_progress: { text: string };
  games_of: Games;
  import_progress: DueCounts;
  input: Games;
  move: Analysis;
  open_archive: { games: number; unreadable: number };
  page: { page: string };
  players: { players: { name: string; games: number }[] };
  position: { result: number | null };
  read: Games;
  recover: { added: number | null; known: number };
  remove_line: { removed: number; before: GameRecord };
  repertoire: RepertoireAnswer;
  restore: { name: string };
  review: Review;
  save: { name: string; revision: number };
  saved: { folder: string; count: number; games: SavedGame[] };
  season: SeasonAnswer;
  unsound: { moves: (Judgement & { line: string[] })[] };
  write: { text: string | null; base64: string; warnings: string[] };
}

type Progress<Action> = Action extends "review" ? Judgement : Analysis;
