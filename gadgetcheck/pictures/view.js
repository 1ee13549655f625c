// Shows a state by choosing among looks that were drawn in Python. Points are in the scene's units.

// In a frame narrower than this, the last move can be seen without a beacon.
const CLOSE = 40;

class View {
  constructor(svg, scene, state) {
    Object.assign(this, { svg, scene, shown: state.slice() });
    this.routes = new Map(Object.entries(scene.routes));
    this.pieces = new Map();
    for (const piece of scene.pieces) this.paint(this.addPiece(...piece), state[piece[0]]);
    this.fit();
  }

  add(layer, tag, attributes = {}) {
    const element = document.createElementNS(this.svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return this.svg.getElementById(layer).appendChild(element);
  }

  translation(point) {
    return `translate(${point.map((length) => `${length * this.scene.unit}px`)})`;
  }

  addPiece(variable, at, looks, stride) {
    const piece = { at, looks, stride, element: this.add("pieces", "g") };
    if (!this.pieces.has(variable)) this.pieces.set(variable, []);
    this.pieces.get(variable).push(piece);
    return piece;
  }

  /** A cell of a 1x1 board becomes a piece when it first changes. */
  addTile(variable) {
    const { columns, blank, looks } = this.scene.tiles;
    const at = [(variable % columns) + 0.5, Math.floor(variable / columns) + 0.5];
    const cover = this.add("covers", "g");
    cover.innerHTML = blank;
    cover.style.transform = this.translation(at);
    this.addPiece(variable, at, looks, [0, 0]);
  }

  paint(piece, value) {
    const look = piece.looks[piece.stride.some(Boolean) ? 0 : value];
    if (look !== piece.look) piece.element.innerHTML = this.scene.looks[look] ?? "";
    piece.look = look;
    piece.now = piece.at.map((length, axis) => length + value * piece.stride[axis]);
    piece.element.style.transform = this.translation(piece.now);
  }

  /** Redraw the variables given. If one move led here, its piece slides along `reach`. */
  show(state, variables, reach, milliseconds) {
    for (const variable of variables) {
      if (this.shown[variable] === state[variable]) continue;
      this.shown[variable] = state[variable];
      const isCell = variable < this.scene.tiles?.cells;
      if (isCell && !this.pieces.has(variable)) this.addTile(variable);
      for (const piece of this.pieces.get(variable) ?? []) {
        let from = piece.now;
        this.paint(piece, state[variable]);
        if (!reach || !milliseconds) continue;
        if (!piece.stride.some(Boolean)) from = same(piece.at, reach.to) && reach.from;
        if (!from) continue;
        piece.element.parentNode.append(piece.element);
        const transform = [from, piece.now].map((point) => this.translation(point));
        piece.element.animate({ transform }, { duration: milliseconds, easing: "ease-out" });
      }
    }
  }

  /** Replace the highlights of one kind. Each is a stroke between two points. */
  highlight(kind, strokes, width) {
    const spell = (point) => point.map((length) => length * this.scene.unit).join(" ");
    const path = this.svg.getElementById(kind);
    path.setAttribute("d", strokes.map(([a, b]) => `M${spell(a)}L${spell(b)}`).join(""));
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
    if (Math.max(width, height) / factor < 3) return;
    this.look([cx - (cx - x) / factor, cy - (cy - y) / factor, width / factor, height / factor]);
  }

  pan(dx, dy) {
    const [x, y, width, height] = this.frame;
    this.look([x + dx, y + dy, width, height]);
  }

  /** Bring a point back into sight if it has left it. */
  follow([px, py]) {
    const [x, y, width, height] = this.frame;
    const [dx, dy] = [px - x - width / 2, py - y - height / 2];
    const hidden = Math.abs(dx) > 0.45 * width || Math.abs(dy) > 0.45 * height;
    if (hidden && this.frame !== this.scene.frame) this.pan(dx, dy);
  }

  pointOf(event) {
    const toScene = this.svg.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScene);
    return [x / this.scene.unit, y / this.scene.unit];
  }
}
