// The settings of the engine in each worker, by the names of the command-line options.

/** @type {{ hash: number, level?: number, depth?: number, scoring?: string, book?: boolean }} */
export const settings = { hash: 8 };
