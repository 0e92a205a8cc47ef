// A game with its variations and notes, as the engine last described it.
//
// Nothing here is ever changed. Each edit is sent to the engine, whose answer makes a new `Game`.

/** A position in the tree, with the move that led to it. */
export class Node {
  /**
   * The moves from here. The first continues the line, and the others are variations.
   * @type {Node[]}
   */
  children = [];
  /** How many moves lead here, with passes. */
  ply = 0;
  /** The move's number, which counts the discs placed and leaves out passes. */
  number = 0;
  isMain = false;
  /** Whether the main line ends here. Any children are then variations. */
  isGameEnd = false;

  /**
   * @param {NodeInfo} info
   * @param {Node | null} parent
   */
  constructor(info, parent) {
    this.info = info;
    this.parent = parent;
    this.move = info.move ?? "";
    this.side = info.side;
    /** The position as a board string. */
    this.position = `${info.board} ${info.side === "black" ? "X" : "O"}`;
    if (parent) {
      this.ply = parent.ply + 1;
      this.number = this.move === "pass" ? parent.number : parent.number + 1;
      parent.children.push(this);
    }
  }

  /**
   * The nodes from the first move to this one.
   * @returns {Node[]}
   */
  path() {
    return this.parent ? [...this.parent.path(), this] : [];
  }

  /** The moves that lead here. */
  moves() {
    return this.path().map((node) => node.move);
  }

  /**
   * This node and its continuation.
   * @returns {Node[]}
   */
  line() {
    const next = this.isGameEnd ? undefined : this.children[0];
    return next ? [this, ...next.line()] : [this];
  }

  /** The last node of its continuation. */
  end() {
    return this.line().at(-1) ?? this;
  }

  /**
   * The node at the end of `moves`, or as near to it as the tree goes.
   * @param {string[]} moves
   * @returns {Node}
   */
  follow([move, ...rest]) {
    return this.children.find((child) => child.move === move)?.follow(rest) ?? this;
  }

  /**
   * The board shows a move and the pass that it forces as one step. This is where that step ends.
   * @returns {Node}
   */
  afterPass() {
    const [next] = this.children;
    return this.parent && next?.move === "pass" ? next : this;
  }

  /**
   * The move with which this node's step begins.
   * @returns {Node}
   */
  beforePass() {
    return this.move === "pass" && this.parent?.parent ? this.parent : this;
  }

  /** The square of the latest disc. */
  lastSquare() {
    return this.path().findLast((node) => node.move !== "pass")?.move;
  }
}

export class Game {
  /**
   * @param {GameView} view
   * @param {Target} target What the engine was asked for.
   */
  constructor(view, target) {
    this.name = view.name;
    /** What names this game in a request. */
    this.target = view.saved ? { name: view.name } : target;
    this.record = view.game;
    this.isSaved = view.saved;
    this.isDiscarded = view.discarded;
    /** Whether the main line was really played, and so cannot be edited. */
    this.isFixed = view.fixed;
    this.play = view.play;
    this.review = view.review;
    const judged = new Map(view.review?.moves.map((it) => [it.ply, it]));
    /** The review's judgement of each move of the main line. The moves of an XOT start have none. */
    this.judgements = view.review && view.game.moves.map((_, at) => judged.get(at + 1));
    this.endgame = view.state.endgame;
    this.lesson = view.state.lesson;
    /** @type {Node[]} */
    const nodes = [];
    for (const info of view.nodes) {
      nodes.push(new Node(info, info.parent === null ? null : nodes[info.parent]));
    }
    /** The nodes of the main line, by ply. */
    this.mainLine = nodes.slice(0, view.game.moves.length + 1);
    for (const node of this.mainLine) node.isMain = true;
    this.root = nodes[0];
    this.end = nodes[view.game.moves.length];
    this.end.isGameEnd = true;
    /** This stays the same until another game is opened or the main line changes. */
    this.mainLineKey = [view.name, ...view.game.moves].join(" ");
  }

  /**
   * The start and the moves that lead to a node, as the engine reads them.
   * @param {Node} node
   */
  textOf(node) {
    return [this.record.start, ...node.moves()].join(" ");
  }

  /** The tab that suits this game when it is opened. */
  get usualTab() {
    if (this.endgame) return "practise";
    return this.play?.turn ? "play" : "analyse";
  }
}

/**
 * A game that is not saved yet, under a new name.
 * @param {Partial<GameRecord>} record
 * @param {ClientState} [state]
 * @returns {Target}
 */
export function newTarget(record = {}, state) {
  const name = `${Date.now()}-${crypto.randomUUID().slice(0, 8)}`;
  return { name, game: { moves: [], ...record }, state };
}
