// The card's sentences, and times in words.

import de from "./languages/de.js";
import en from "./languages/en.js";
import es from "./languages/es.js";
import fr from "./languages/fr.js";
import it from "./languages/it.js";
import nl from "./languages/nl.js";

const LANGUAGES = { de, en, es, fr, it, nl };
const MINUTE = 60;
const HOUR = 3600;
const formats = new Map();

/** Return the user's language where there is no card to ask, as in the picker and the editor. */
export const userLanguage = () => document.querySelector("home-assistant")?.hass?.language ?? "en";

/** Return a language that the card has: the user's, or else English. */
function known(language) {
  const [base] = language.split("-");
  return base in LANGUAGES ? base : "en";
}

export function say(language, key, values = {}) {
  return LANGUAGES[known(language)][key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** Return "5 min ago" or "in 2 hr" for seconds from now. */
export function relative(language, seconds) {
  if (-MINUTE < seconds && seconds <= 0) return say(language, "just_now");
  const code = known(language);
  if (!formats.has(code)) formats.set(code, new Intl.RelativeTimeFormat(code, { style: "short" }));
  if (Math.abs(seconds) >= 1.5 * HOUR) return formats.get(code).format(Math.round(seconds / HOUR), "hour");
  return formats.get(code).format(Math.ceil(seconds / MINUTE), "minute");
}
