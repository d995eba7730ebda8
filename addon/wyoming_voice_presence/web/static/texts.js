// Every sentence of the page is in texts/, by key, with {placeholders} and plural forms.

const LANGUAGE = "en";
const PLACEHOLDER = /\{(\w+)\}/g;

const texts = await (await fetch(`static/texts/${LANGUAGE}.json`)).json();
const plurals = new Intl.PluralRules(LANGUAGE);

const template = (key, { count }) => texts[key]?.[plurals.select(count)] ?? texts[key]?.other ?? texts[key];

export const t = (key, values = {}) => template(key, values).replace(PLACEHOLDER, (_, name) => values[name]);

/** Return whether there is a text for a key, and a value for each of its placeholders. */
export const canWord = (key, values) =>
  key in texts && [...template(key, values).matchAll(PLACEHOLDER)].every(([, name]) => values[name] != null);

export const samples = (count) => t("samples", { count });

/** Join the sentences that apply. */
export const sentences = (...all) => all.flat().filter(Boolean).join(" ");

for (const element of document.querySelectorAll("[data-text]")) element.prepend(t(element.dataset.text));
for (const element of document.querySelectorAll("[data-label]")) element.ariaLabel = t(element.dataset.label);
