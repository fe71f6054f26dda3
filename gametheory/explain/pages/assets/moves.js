// Which clicks make which move. This script knows no rules: a board lists every position with its
// options and the pieces to click for each, and positions are indices into that list.
// A move is {to, picks, runs}: its position, the pieces to click, and the pieces that it leaves.
"use strict";

class Board {
  constructor(data, template) {
    Object.assign(this, data, { template });
    if (this.breaks) {
      this.bySizes = new Map(this.positions.map(({ runs }, index) => [Board.sizes(runs), index]));
    }
  }

  static sizes(runs) {
    return String(runs.map((run) => run.length).sort());
  }

  /** Heaps that fall apart stay where they stood, so their moves are listed heap by heap. */
  moves({ index, runs }) {
    if (!this.breaks) {
      const { options, picks } = this.positions[index];
      return options.flatMap((to, option) => picks[option].map((way) => this.moveTo(to, way)));
    }
    return runs.flatMap((run) =>
      this.breaks[run.length].map(([picks, left]) => {
        const others = runs.filter((other) => other !== run);
        const after = [...others, ...left.map((span) => run.slice(...span))];
        const to = this.bySizes.get(Board.sizes(after));
        return { to, picks: picks.map((place) => run[place]), runs: after };
      }),
    );
  }

  moveTo(to, picks = []) {
    return { to, picks, runs: this.positions[to].runs };
  }
}

/** The pieces clicked so far, and the moves that they could still become. */
class Clicks {
  constructor(moves, pieces = []) {
    Object.assign(this, { moves, pieces });
    this.fitting = moves.filter(({ picks }) => pieces.every((piece) => picks.includes(piece)));
  }

  /** With one more piece, and without any earlier ones that do not go with it. */
  with(piece) {
    const { moves, pieces } = this;
    if (pieces.includes(piece)) return this;
    const kept = [pieces, ...pieces.map((old) => pieces.filter((other) => other !== old)), []];
    const tries = kept.map((earlier) => new Clicks(moves, [...earlier, piece]));
    return tries.find(({ fitting }) => fitting.length);
  }

  without(piece) {
    return new Clicks(this.moves, this.pieces.filter((other) => other !== piece));
  }

  /** The move that is meant if no more is clicked: the one that all the others contain. */
  get move() {
    if (!this.pieces.length) return undefined;
    const within = (move) => (other) => move.picks.every((piece) => other.picks.includes(piece));
    const least = this.fitting.filter((move) => this.fitting.every(within(move)));
    return least.find(({ picks }) => String(picks) === String(this.pieces)) ?? least[0];
  }

  /** Whether a further click could not make it another move. */
  get complete() {
    const { fitting, pieces } = this;
    return pieces.length > 0 && fitting.every(({ picks }) => new Set(picks).size === pieces.length);
  }
}
