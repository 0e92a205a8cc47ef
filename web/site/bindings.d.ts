// The types of `bindings.js`, which the build writes for the crate in `web/engine`.

/** What the engine needs while it answers one request. */
export interface PageHost {
  /** Takes a step or the final answer, as JSON. */
  send(message: string): void;
  /** Is asked a few thousand times a second during a search. */
  isStopped(): boolean;
  /** The JSON of a pair for each game: its name, and when it was written in Unix milliseconds. */
  list(folder: string): string;
  contains(folder: string, name: string): boolean;
  read(folder: string, name: string): Uint8Array | undefined;
  /** Returns the cause if it fails, as `rename` does. */
  write(folder: string, name: string, bytes: Uint8Array): string | undefined;
  rename(folder: string, name: string, newFolder: string, newName: string): string | undefined;
}

export default function instantiate(source: {
  module_or_path: WebAssembly.Module;
}): Promise<{ memory: WebAssembly.Memory }>;

export function start(seed: bigint): void;

export class Network {
  private constructor();
  free(): void;
}

export class ArrivingFile {
  constructor(length: number, isGzip: boolean);
  append(piece: Uint8Array): void;
  intoNetwork(): Network;
}

export class ArchiveFiles {
  begin(name: string, length: number): void;
  append(piece: Uint8Array): void;
}

export class Engine {
  constructor(settings: string);
  useNetwork(network: Network): void;
  nameNetwork(name: string | undefined): void;
  useBook(book: Uint8Array): void;
  useBookFile(file: ArrivingFile): void;
  useHumanModel(model: Uint8Array): void;
  openArchive(files: ArchiveFiles): string;
  ask(request: string, host: PageHost, part?: string): void;
  free(): void;
}
