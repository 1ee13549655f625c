// Shows a state by choosing among looks that were drawn in Python. Points are in the scene's units.

// In a scene narrower than this, a move can be seen without a beacon.
const CLOSE = 40;

const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

class View {
  constructor(svg, scene, state) {
    Object.assign(this, { svg, scene, shown: state.slice(), pieces: new Map(), pending: [] });
    // How far from a piece's middle the reader can take hold of it.
    this.grip = scene.isBoard ? 0.5 : 0.32;
    for (const table of ["routes", "grips", "bodies", "spots", "names", "words"]) {
      this[table] = new Map(scene[table]);
    }
    for (let cell = 0; this.isTile(cell) && !scene.tiles.blank; cell++) {
      if (scene.looks[this.lookOf(cell, state[cell])]) this.paint(this.addTile(cell), state[cell]);
    }
    for (const piece of scene.pieces) this.paint(this.addPiece(...piece), state[piece[0]]);
    this.walkers = new Set();
    state.forEach((value, cell) => this.isWalker(cell, value) && this.walkers.add(cell));
    this.fit();
  }

  add(layer) {
    const element = document.createElementNS(this.svg.namespaceURI, "g");
    return this.svg.querySelector(`.${layer}`).appendChild(element);
  }

  translation(point) {
    return `translate(${point.map((length) => `${length * this.scene.unit}px`)})`;
  }

  addPiece(cell, at, looks, stride = null, body = [[0, 0]]) {
    const piece = { at, looks, stride, body, element: this.add("pieces") };
    if (!this.pieces.has(cell)) this.pieces.set(cell, []);
    this.pieces.get(cell).push(piece);
    return piece;
  }

  isTile(cell) {
    return cell < this.scene.tiles?.cells;
  }

  /** The piece that stands for a cell, or what a tile's piece would be. */
  pieceOf(cell) {
    if (!this.isTile(cell)) return this.pieces.get(cell)?.[0];
    const { columns, looks } = this.scene.tiles;
    const at = [(cell % columns) + 0.5, Math.floor(cell / columns) + 0.5];
    return { at, looks, body: [[0, 0]] };
  }

  lookOf(cell, value) {
    return (this.isTile(cell) ? this.scene.tiles : this.pieceOf(cell))?.looks[value];
  }

  isWalker(cell, value) {
    return this.lookOf(cell, value) === this.scene.walker;
  }

  walkerPoints() {
    const { stands } = this.scene;
    if (stands) return [stands.points[this.shown[stands.cell]]].filter(Boolean);
    return [...this.walkers].map((cell) => this.pieceOf(cell).at);
  }

  /** A tile becomes a piece when it is first needed, over whatever the background shows there. */
  addTile(cell) {
    const { at, looks } = this.pieceOf(cell);
    const cover = this.add("covers");
    cover.innerHTML = this.scene.tiles.blank ?? "";
    cover.style.transform = this.translation(at);
    return this.addPiece(cell, at, looks);
  }

  /** The tile under a point, if something stands on it. */
  occupied([x, y]) {
    const cell = Math.floor(y) * this.scene.tiles?.columns + Math.floor(x);
    const isOnBoard = x >= 0 && y >= 0 && x < this.scene.tiles?.columns && this.isTile(cell);
    const look = isOnBoard ? this.lookOf(cell, this.shown[cell]) : undefined;
    return look !== undefined && look !== this.scene.empty ? cell : null;
  }

  /** Lift what stands here out of the background, so that a highlight can lie under it. */
  raise(point) {
    const cell = this.occupied(point);
    if (cell !== null && !this.pieces.has(cell)) this.paint(this.addTile(cell), this.shown[cell]);
  }

  paint(piece, value) {
    const look = piece.looks[piece.stride ? 0 : value];
    if (look !== piece.look) piece.element.innerHTML = this.scene.looks[look] ?? "";
    piece.look = look;
    piece.now = placed(piece, value);
    piece.element.style.transform = this.translation(piece.now);
  }

  /** Show frames one after another, and call `then` after each. Earlier ones are cut short. */
  run(frames, milliseconds, then) {
    clearTimeout(this.timer);
    for (const frame of this.pending) this.show(frame, 0);
    const next = () => {
      this.show(this.pending.shift(), milliseconds);
      then();
      if (this.pending.length) this.timer = setTimeout(next, milliseconds);
    };
    this.pending = [...frames];
    next();
  }

  /** Redraw the cells that change. A piece that one of `slides` brought there glides in. */
  show({ changes, slides = [] }, milliseconds) {
    for (const [cell, value] of changes) {
      if (this.shown[cell] === value) continue;
      this.shown[cell] = value;
      this.walkers[this.isWalker(cell, value) ? "add" : "delete"](cell);
      if (this.isTile(cell) && !this.pieces.has(cell)) this.addTile(cell);
      for (const piece of this.pieces.get(cell) ?? []) {
        const before = piece.now;
        this.paint(piece, value);
        const from = piece.stride ? before : slides.find(([, to]) => same(to, piece.at))?.[0];
        if (from && milliseconds && !calm) this.glide(piece, from, milliseconds);
      }
    }
  }

  glide({ element, now }, from, duration) {
    element.parentNode.append(element);
    const transform = [from, now].map((point) => this.translation(point));
    element.animate({ transform }, { duration, easing: "ease-out" });
  }

  /** Replace the highlights of one kind. Each is a stroke through some points, or a dot. */
  highlight(kind, strokes, width) {
    const spell = (point) => point.map((length) => length * this.scene.unit).join(" ");
    const steps = strokes.map((points) => `M${[points[0], ...points].map(spell).join("L")}`);
    const path = this.svg.querySelector(`.${kind}`);
    path.setAttribute("d", steps.join(""));
    path.setAttribute("stroke-width", width * this.scene.unit);
  }

  /** Mark the last move, and where to look: at the bubbles or the agent, or from afar at the move. */
  mark(reach) {
    const last = reach ? [[reach.from, reach.to]] : [];
    const walkers = this.walkers.size <= 3 ? this.walkerPoints().map((point) => [point]) : [];
    const isFar = Math.max(this.scene.frame[2], this.scene.frame[3]) >= CLOSE;
    this.highlight("last", last, 1.6 * this.grip);
    this.highlight("beacon", walkers.length || !isFar ? walkers : last, 0);
  }

  get isZoomed() {
    return this.frame !== this.scene.frame;
  }

  look(frame) {
    this.frame = frame;
    this.svg.setAttribute("viewBox", frame.map((length) => length * this.scene.unit).join(" "));
  }

  fit() {
    this.look(this.scene.frame);
  }

  zoom(factor, centre) {
    const [x, y, width, height] = this.frame;
    const [cx, cy] = centre ?? [x + width / 2, y + height / 2];
    if (width / factor >= this.scene.frame[2]) return this.fit();
    if (factor > 1 && Math.max(width, height) / factor < 3) return;
    this.look([cx - (cx - x) / factor, cy - (cy - y) / factor, width / factor, height / factor]);
  }

  /** The middle of the view stays within the scene, so that the picture cannot be lost. */
  pan(by) {
    if (!this.isZoomed) return;
    const [whole, size] = [this.scene.frame, this.frame.slice(2)];
    const corner = plus(this.frame, by).map((length, axis) => {
      const least = whole[axis] - size[axis] / 2;
      return Math.max(least, Math.min(least + whole[axis + 2], length));
    });
    this.look([...corner, ...size]);
  }

  /** Bring a point back into sight if it has left it. */
  follow(point) {
    const [x, y, width, height] = this.frame;
    const [dx, dy] = minus(point, [x + width / 2, y + height / 2]);
    const hidden = Math.abs(dx) > 0.45 * width || Math.abs(dy) > 0.45 * height;
    if (hidden) this.pan([dx, dy]);
  }

  /** The point of the scene that lies under a point of the window. */
  pointAt([left, top]) {
    const { x, y } = new DOMPoint(left, top).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x / this.scene.unit, y / this.scene.unit];
  }
}
