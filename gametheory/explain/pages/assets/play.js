// A game against the computer, whose every reply the page lists. It needs stage.js and moves.js.
"use strict";

class Match {
  static REPLY_DELAY_MS = 700;
  static LEAST_SCALE = matchMedia("(any-pointer: coarse)").matches ? 0.93 : 0.7; // to hit a cell
  static NEW_GAMES = 30;
  static ACTIONS = ["confirm", "hint", "undo", "restart", "random", "pass", "arrange"];
  static OUTCOMES = { P: "losing", N: "winning", D: "drawn" };

  constructor(root) {
    this.root = root;
    this.data = JSON.parse(root.querySelector("script").textContent);
    const templates = root.querySelectorAll("template");
    this.boards = this.data.boards.map((data, number) => new Board(data, templates[number]));
    this.stage = new Stage(root.querySelector(".gt-stage"), {
      pick: (piece, how) => this.pick(piece, how),
      point: (piece) => this.mark(piece),
      cancel: () => this.select(new Clicks(this.clicks.moves)),
    });
    for (const action of Match.ACTIONS) {
      this.control(action).addEventListener("click", (event) => {
        const repeated = event.detail > 1 && action !== "undo";
        if (this.can(action) && !repeated) this[action]();
      });
    }
    this.control("reveal").addEventListener("change", () => this.draw());
    this.offerStarts();
    root.classList.add("gt-live");
    this.start(...this.fittingStarts()[0]);
  }

  control(action) {
    return this.root.querySelector(`[data-action="${action}"]`);
  }

  /** Every position is in the menu, and a worked example may have a button. */
  offerStarts() {
    const startFrom = (value) => this.start(...value.split(" ").map(Number));
    const menu = this.control("select");
    for (const [heading, starts] of this.data.menu) {
      const group = Object.assign(document.createElement("optgroup"), { label: heading });
      for (const [board, index] of starts) {
        group.append(new Option(this.boards[board].positions[index].label, `${board} ${index}`));
      }
      menu.append(group);
    }
    menu.addEventListener("change", () => startFrom(menu.value));
    for (const button of document.querySelectorAll("[data-start]")) {
      button.hidden = false;
      button.addEventListener("click", () => {
        startFrom(button.dataset.start);
        this.root.scrollIntoView({ block: "center" });
        this.stage.element.focus({ preventScroll: true });
        this.draw();
      });
    }
  }

  /** The good starts, best first, that are not drawn too small on this screen. */
  fittingStarts() {
    const fitting = this.data.starts.filter(([board, index]) => {
      const { box } = this.boards[board].positions[index];
      return !box || this.stage.scaleOf(box) >= Match.LEAST_SCALE;
    });
    return (fitting.length ? fitting : this.data.starts).slice(0, Match.NEW_GAMES);
  }

  get now() {
    return this.history.at(-1);
  }

  get position() {
    return this.board.positions[this.now.index];
  }

  /** "arranging", "you" or "computer" while the game goes on, and then "won" or "lost". */
  get state() {
    if (this.arranging) return "arranging";
    if (this.position.options.length) return this.now.yourTurn ? "you" : "computer";
    return this.now.yourTurn === this.data.misere ? "won" : "lost";
  }

  get moves() {
    const { board, state } = this;
    if (state === "arranging" && board.look === "grid") {
      return board.positions.map(({ runs }, to) => board.moveTo(to, runs[0]));
    }
    return state === "you" || state === "arranging" ? board.moves(this.now) : [];
  }

  can(action) {
    const begun = this.history.length > 1;
    const allowed = {
      confirm: Boolean(this.clicks.move),
      hint: this.state === "you",
      undo: begun || this.clicks.pieces.length > 0,
      restart: begun || this.arranging,
      pass: this.state === "you" && !begun,
    };
    return allowed[action] ?? true;
  }

  start(number, index, arranging = false) {
    this.origin = [number, index];
    this.board = this.boards[number];
    this.arranging = arranging;
    this.history = [{ index, picks: [], runs: this.board.positions[index].runs, yourTurn: true }];
    this.control("select").value = `${number} ${index}`;
    const { look, template, box } = this.board;
    if (look) this.stage.showPicture(template, arranging && box ? box : this.position.box);
    this.settle();
  }

  /** Bring the page up to date after the history has changed. */
  settle() {
    clearTimeout(this.timer);
    if (this.state === "computer") this.timer = setTimeout(() => this.reply(), Match.REPLY_DELAY_MS);
    this.hinted = [];
    const { board, moves } = this;
    if (!board.look) {
      this.stage.showList(this.position.label, moves.map(({ to }) => [to, board.positions[to].label]));
    }
    this.select(new Clicks(moves));
  }

  select(clicks) {
    this.clicks = clicks;
    this.draw();
  }

  /** A mouse plays a complete move at once. A finger may have missed, so it must tap again. */
  pick(piece, { touch, double }) {
    const { clicks } = this;
    if (piece === clicks.pieces.at(-1) && clicks.move) return this.confirm();
    if (double || !clicks.moves.length) return;
    if (clicks.pieces.includes(piece)) return this.select(clicks.without(piece));
    const more = clicks.with(piece);
    this.select(more ?? new Clicks(clicks.moves));
    if (more?.complete && !touch) this.confirm();
    else if (!more && piece !== undefined) {
      const verb = this.board.look === "grid" ? "leads to" : "starts at";
      this.say(`No move ${verb} ${this.stage.nameOf(piece)}.`);
    }
  }

  advance({ to, picks, runs }, words = "") {
    this.history.push({ index: to, picks, runs, words, yourTurn: !this.now.yourTurn });
    this.settle();
  }

  confirm() {
    const { move } = this.clicks;
    if (this.arranging && this.board.look === "grid") this.start(this.origin[0], move.to);
    else this.advance(move);
  }

  reply() {
    const { best, words } = this.position;
    const move = this.board.moves(this.now).find(({ to }) => to === best[0]);
    this.advance(move, `The computer’s move: ${words}.`);
  }

  pass() {
    this.advance({ to: this.now.index, picks: [], runs: this.now.runs });
  }

  undo() {
    if (!this.clicks.pieces.length) {
      do this.history.pop();
      while (!this.now.yourTurn && !this.arranging);
    }
    this.settle();
  }

  hint() {
    const { outcome, best, words } = this.position;
    const shown = this.board.look === "grid" || !this.board.look ? best : best.slice(0, 1);
    const picks = shown.flatMap((to) => this.moves.find((move) => move.to === to).picks);
    this.hinted = outcome === "P" ? [] : picks;
    this.select(new Clicks(this.moves));
    const advice = {
      N: `You can win: ${words}.`,
      D: `You cannot win, but you need not lose: ${words}.`,
      P: "This position is losing: every move lets the computer win. Undo, or restart.",
    };
    this.say(advice[outcome]);
  }

  restart() {
    this.start(...this.origin);
  }

  random() {
    const others = this.fittingStarts().filter((start) => String(start) !== String(this.origin));
    this.start(...(others[Math.floor(Math.random() * others.length)] ?? this.origin));
  }

  /** On a grid any cell can be chosen. Elsewhere, moves are made without a reply. */
  arrange() {
    if (this.arranging) this.start(this.origin[0], this.now.index);
    else this.start(...this.origin, true);
  }

  say(words) {
    this.root.querySelector(".gt-status").textContent = words.replace(/(\d,) (?=\d)/g, "$1\xa0");
  }

  /** Mark the picture, with a preview of the move that a click on `pointed` would choose. */
  mark(pointed) {
    const { board, clicks, history } = this;
    const piecesOf = ({ runs }) => new Set([...board.always, ...runs.flat()]);
    const less = (first, second) => [...first].filter((piece) => !second.has(piece));
    const changes = (first, second) => [...less(first, second), ...less(second, first)];
    const scenes = history.map(piecesOf);
    const here = scenes.at(-1);
    const { move } = clicks.with(pointed) ?? clicks;
    const marks = {
      here,
      gone: scenes.flatMap((scene) => less(scene, here)),
      picked: board.always.length ? this.now.picks : history.flatMap(({ picks }) => picks),
      last: changes(scenes.at(-2) ?? here, here),
      open: clicks.moves.flatMap(({ picks }) => picks),
      selected: clicks.pieces,
      preview: move ? [...move.picks, ...changes(here, piecesOf(move))] : [],
      hinted: this.hinted,
    };
    for (const [outcome, pieces] of Object.entries(board.outcomes)) {
      marks[`is-${outcome}`] = this.control("reveal").checked ? pieces : [];
    }
    const tiles = scenes.slice(1).map((scene, turn) => new Set(less(scenes[turn], scene)));
    const sets = Object.entries(marks).map(([name, pieces]) => [name, new Set(pieces)]);
    this.stage.mark(Object.fromEntries(sets), tiles);
  }

  draw() {
    const { board, clicks, history, position, state } = this;
    const { misere } = this.data;
    const labelOf = (index) => board.positions[index].label;
    this.mark();
    this.stage.describe(`The position ${position.label}`);
    const prompts = {
      arranging:
        board.look === "grid"
          ? "Choose any cell to start from."
          : "Make any moves, with no reply. Then press “Choose the start” again to play from there.",
      you: board.named ? `Your move, from ${position.label}.` : "Your move.",
      computer: "The computer is to move…",
      won: misere ? "You have no move, so you win!" : "The computer has no move. You win!",
      lost: `${misere ? "The computer has" : "You have"} no move. The computer wins.`,
    };
    const target = clicks.move && board.named ? `Move to ${labelOf(clicks.move.to)}? ` : "";
    const further = clicks.complete ? "" : ", or pick more";
    const next = clicks.move ? `${target}Pick it again to play it${further}.` : "Pick the rest of the move.";
    const words = clicks.pieces.length ? [next] : [this.now.words, prompts[state]];
    if (this.control("reveal").checked && position.options.length) {
      words.push(`This position is ${Match.OUTCOMES[position.outcome]}, of value ${position.value}.`);
    }
    this.say(words.filter(Boolean).join(" "));
    Object.assign(this.root.dataset, { state, position: position.label });
    for (const action of Match.ACTIONS) {
      this.control(action).setAttribute("aria-disabled", !this.can(action));
    }
    this.control("arrange").setAttribute("aria-pressed", this.arranging);
    const line = history.filter(({ picks }, turn) => picks.length || !turn);
    const played = line.length > 1 && board.named ? line.map(({ index }) => labelOf(index)) : [];
    this.root.querySelector(".gt-history").textContent = played.join(" → ");
  }
}

for (const root of document.querySelectorAll(".gt-play")) new Match(root);
