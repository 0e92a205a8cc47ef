// The settings of the engine in each worker, by the names of the command-line options.

// A larger hash table would save few nodes, and every worker has its own in a phone's memory.
/** @type {{ hash: number, level?: number, depth?: number, scoring?: string, book?: boolean }} */
export const settings = { hash: 4 };
