// What the page and its workers send to each other.

/** The first message to a worker. */
export interface Setup {
  module: WebAssembly.Module;
  settings: object;
  /** A stop signal that is never given, on which the worker tries out its polling. */
  probe: string;
}

/** A file, with its number of bytes once it is unpacked. */
export interface SizedFile {
  file: Blob;
  length: number;
}

/** The network and the book that the engine has at some time. */
export interface Knowledge {
  network: "small" | "full";
  weights: SizedFile;
  book?: SizedFile;
}

export interface ArchiveFile {
  name: string;
  content: Blob;
}

/** One request of the JSON dialect. */
export interface Job {
  action: string;
  fields: object;
  /** The worker's part in a review. */
  part?: { known: unknown[]; step?: number };
  /** The files of `open_archive`, which has no other fields. */
  archive?: ArchiveFile[];
  /** Whether it needs the weights. */
  searches?: boolean;
  /** The model of human play, if it needs that. */
  humanModel?: Blob;
}

export interface Order extends Job {
  knowledge?: Knowledge;
  /** A blob's address, which the page revokes to stop the job. */
  stopSignal: string;
}

export type Reply =
  | { kind: "started" }
  | { kind: "progress" | "answer"; json: string }
  /** After this, the worker is of no more use. */
  | { kind: "failure"; cause: string };
