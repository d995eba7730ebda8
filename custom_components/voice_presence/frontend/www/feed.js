// The subscription to the integration, which outlasts a restart of Home Assistant.

const RETRY_MS = 5000;

export class Feed {
  home = null;
  rooms = new Map();
  #skewSeconds = 0;
  #attempt = null;

  constructor(connection, onChange) {
    this.connection = connection;
    this.onChange = onChange;
    connection.addEventListener("ready", this.#subscribe);
    this.#subscribe();
  }

  /** Unix seconds on Home Assistant's clock, which a wall tablet's may differ from. */
  get now() {
    return Date.now() / 1000 + this.#skewSeconds;
  }

  stop() {
    this.connection.removeEventListener("ready", this.#subscribe);
    this.#attempt?.then((unsubscribe) => unsubscribe()).catch(() => {});
    this.#attempt = null;
  }

  // The connection would subscribe again by itself, but only once, and the integration loads late.
  #subscribe = () => {
    let isFirst = true;
    const receive = ({ now, home, rooms }) => {
      if (isFirst) this.rooms.clear();
      isFirst = false;
      this.#skewSeconds = now - Date.now() / 1000;
      this.home = home ?? this.home;
      for (const [id, room] of Object.entries(rooms)) room ? this.rooms.set(id, room) : this.rooms.delete(id);
      this.onChange();
    };
    const message = { type: "voice_presence/subscribe_card" };
    const attempt = this.connection.subscribeMessage(receive, message, { resubscribe: false });
    this.#attempt = attempt;
    attempt.catch(() => {
      if (this.#attempt !== attempt) return;
      receive({ now: this.now, home: { state: "not_loaded", listening: true, members: [] }, rooms: {} });
      setTimeout(() => this.#attempt === attempt && this.#subscribe(), RETRY_MS);
    });
  };
}
