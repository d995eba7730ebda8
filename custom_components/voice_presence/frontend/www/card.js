// The card: who is in which room.

import { element } from "./elements.js";
import { Feed } from "./feed.js";
import { question } from "./question.js";
import { STYLE } from "./style.js";
import { say, userLanguage } from "./texts.js";
import { Tile } from "./tile.js";

export const TYPE = "voice-presence-card";

/** Times are shown in minutes, so they are never stale by much. */
const TICK_MS = 10_000;
const ROOMS = { multiple: true, device: { integration: "voice_presence", model: "Room" } };
const OPTIONS = [
  { name: "title", selector: { text: {} } },
  { name: "areas", selector: { area: ROOMS } },
  { name: "hide_empty", selector: { boolean: {} } },
  { name: "hide_listening", selector: { boolean: {} } },
];

export class VoicePresenceCard extends HTMLElement {
  #hass = null;
  #config = {};
  #feed = null;
  #timer = null;
  #frame = null;
  #tiles = new Map();
  #notice = element("p", { class: "notice", role: "status", hidden: "" });
  #rooms = element("div", { class: "rooms" });
  #card = element("ha-card", {}, this.#notice, this.#rooms);

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).append(element("style", {}, STYLE), this.#card);
  }

  static getStubConfig() {
    return {};
  }

  static getConfigForm() {
    return {
      schema: OPTIONS,
      computeLabel: ({ name }) => say(userLanguage(), `option_${name}`),
      computeHelper: ({ name }) => (name === "areas" ? say(userLanguage(), "option_areas_help") : undefined),
    };
  }

  setConfig(config) {
    this.#config = { ...config, areas: [config.areas ?? []].flat() };
    this.#card.header = config.title;
    this.#card.classList.toggle("titled", Boolean(config.title));
    this.#renderSoon();
  }

  set hass(hass) {
    this.#hass = hass;
    this.#start();
    this.#renderSoon();
  }

  getCardSize() {
    return 1 + 2 * this.#tiles.size;
  }

  getGridOptions() {
    return { columns: 12, min_columns: 6 };
  }

  connectedCallback() {
    this.#start();
  }

  disconnectedCallback() {
    this.#feed?.stop();
    this.#feed = null;
    clearInterval(this.#timer);
    this.shadowRoot.querySelector("dialog")?.remove();
  }

  #start() {
    if (this.#feed || !this.#hass || !this.isConnected) return;
    this.#feed = new Feed(this.#hass.connection, () => this.#renderSoon());
    this.#timer = setInterval(() => this.#renderSoon(), TICK_MS);
  }

  // `hass` is set anew for every state in the house, so many changes share one frame.
  #renderSoon() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      if (this.#feed?.home) this.render();
    });
  }

  render() {
    const ids = this.#shownRooms();
    const before = this.#tiles;
    this.#tiles = new Map(ids.map((id) => [id, before.get(id) ?? this.#newTile(id)]));
    for (const [id, tile] of this.#tiles) tile.update(this.#hass, this.#feed, this.#feed.rooms.get(id), this.#config);
    if (ids.join() !== [...before.keys()].join()) {
      this.#rooms.replaceChildren(...[...this.#tiles.values()].map((tile) => tile.root));
    }
    const key = this.#noticeKey();
    const notice = key ? say(this.#hass.language, key) : "";
    if (this.#notice.textContent !== notice) this.#notice.textContent = notice;
    this.#notice.hidden = !notice;
    this.#rooms.hidden = !ids.length;
  }

  #chosenRooms() {
    const { areas } = this.#config;
    const rooms = [...this.#feed.rooms];
    if (areas.length) return areas.flatMap((area) => rooms.filter(([, room]) => room.area_id === area));
    const { compare } = new Intl.Collator(this.#hass.language, { numeric: true });
    return rooms.sort(([, first], [, second]) => compare(first.name, second.name));
  }

  #shownRooms() {
    const isShown = (room) => !this.#config.hide_empty || room.occupied || room.members.length;
    return this.#chosenRooms().flatMap(([id, room]) => (isShown(room) ? id : []));
  }

  #noticeKey() {
    const { state, listening } = this.#feed.home;
    if (state !== "ready") return state;
    if (!listening) return "home_not_listening";
    if (this.#tiles.size) return null;
    return this.#chosenRooms().length ? "all_empty" : "no_rooms";
  }

  #newTile(id) {
    const room = () => this.#feed.rooms.get(id);
    return new Tile({
      onToggle: () => {
        const { state, attributes, entity_id } = this.#hass.states[room().switch_id];
        const service = state === "on" && !attributes.turning_off ? "turn_off" : "turn_on";
        this.#hass.callService("switch", service, { entity_id }).catch(() => {}); // Home Assistant shows it.
      },
      onAsk: () => this.shadowRoot.appendChild(question(this.#hass, this.#feed, room())).showModal(),
      onOpen: () => {
        const detail = { entityId: room().occupancy_id };
        this.dispatchEvent(new CustomEvent("hass-more-info", { detail, bubbles: true, composed: true }));
      },
    });
  }
}
