// Shows a state by choosing among looks that were drawn in Python. Points are in the scene's units.

// In a frame narrower than this, a bubble or a move can be seen without a beacon.
const CLOSE = 40;

class View {
  constructor(svg, scene, state) {
    Object.assign(this, { svg, scene, shown: state.slice(), pieces: new Map() });
    for (const table of ["routes", "grips", "bodies", "spots"]) {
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
    return this.svg.getElementById(layer).appendChild(element);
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

  paint(piece, value) {
    const look = piece.looks[piece.stride ? 0 : value];
    if (look !== piece.look) piece.element.innerHTML = this.scene.looks[look] ?? "";
    piece.look = look;
    piece.now = placed(piece, value);
    piece.element.style.transform = this.translation(piece.now);
  }

  /** Redraw the cells given. A piece that one of `slides` brought there glides in. */
  show(state, cells, slides, milliseconds) {
    for (const cell of cells) {
      if (this.shown[cell] === state[cell]) continue;
      this.shown[cell] = state[cell];
      this.walkers[this.isWalker(cell, state[cell]) ? "add" : "delete"](cell);
      if (this.isTile(cell) && !this.pieces.has(cell)) this.addTile(cell);
      for (const piece of this.pieces.get(cell) ?? []) {
        const before = piece.now;
        this.paint(piece, state[cell]);
        const from = piece.stride ? before : slides.find(([, to]) => same(to, piece.at))?.[0];
        if (from && milliseconds) this.glide(piece, from, milliseconds);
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
    const path = this.svg.getElementById(kind);
    path.setAttribute("d", steps.join(""));
    path.setAttribute("stroke-width", width * this.scene.unit);
  }

  look(frame) {
    this.frame = frame;
    this.svg.classList.toggle("close", Math.max(frame[2], frame[3]) < CLOSE);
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

  pan([dx, dy]) {
    const [x, y, width, height] = this.frame;
    this.look([x + dx, y + dy, width, height]);
  }

  /** Bring a point back into sight if it has left it. */
  follow(point) {
    const [x, y, width, height] = this.frame;
    const [dx, dy] = minus(point, [x + width / 2, y + height / 2]);
    const hidden = Math.abs(dx) > 0.45 * width || Math.abs(dy) > 0.45 * height;
    if (hidden && this.frame !== this.scene.frame) this.pan([dx, dy]);
  }

  /** The point of the scene that lies under a point of the window. */
  pointAt([left, top]) {
    const { x, y } = new DOMPoint(left, top).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x / this.scene.unit, y / this.scene.unit];
  }
}
