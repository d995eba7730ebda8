// Building elements. Text only ever becomes text nodes, so a name can hold any markup.

const ICONS = {
  male: "mdi:face-man",
  female: "mdi:face-woman",
  child: "mdi:human-child",
  uncertain: "mdi:account",
};

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

export const icon = (name) => element("ha-icon", { icon: name, "aria-hidden": true });

export const pictureOf = (hass, member) => hass.states[member?.person_id]?.attributes.entity_picture;

/** Return a member's picture or initial, or for a guest the sign of their class. */
export function avatar(hass, member, speakerClass = member.speaker_class) {
  const picture = pictureOf(hass, member);
  const face = member ? [...member.name][0].toUpperCase() : icon(ICONS[speakerClass]);
  const image = picture && element("img", { src: hass.hassUrl(picture), alt: "", onerror: () => image.remove() });
  const classes = `avatar ${speakerClass} ${member ? "member" : "guest"}`;
  return element("span", { class: classes, "aria-hidden": true }, face, image);
}
