// The types of `assets.js`, which the build writes.

/** A file, which may be compressed. Its address changes whenever its content does. */
export interface Asset {
  url: URL;
  bytes: number;
  unpackedBytes: number;
}

/** Only the site has the `unpacker`, and uses xz for the engine and the small network. */
export const assets: Record<"unpacker" | "engine" | "small" | "full" | "book" | "human", Asset>;
/** A checksum of everything in this build. */
export const version: string;
