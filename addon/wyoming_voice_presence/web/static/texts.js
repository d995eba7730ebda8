// Every sentence of the page is in texts/, by key, with {placeholders} and plural forms.

const LANGUAGES = ["en", "de", "es", "fr", "it", "nl"];
const PLACEHOLDER = /\{(\w+)\}/g;

// Inside Home Assistant its language decides, and elsewhere the browser's.
const wanted = [window.frameElement?.ownerDocument.documentElement.lang, ...navigator.languages];
export const locale = wanted.find((tag) => LANGUAGES.includes(tag?.split("-")[0])) ?? "en";

const texts = await (await fetch(`static/texts/${locale.split("-")[0]}.json`)).json();
const plurals = new Intl.PluralRules(locale);
document.documentElement.lang = locale;

const template = (key, { count }) => texts[key]?.[plurals.select(count)] ?? texts[key]?.other ?? texts[key];

export const t = (key, values = {}) => template(key, values).replace(PLACEHOLDER, (_, name) => values[name]);

/** Return whether there is a text for a key, and a value for each of its placeholders. */
export const canWord = (key, values) =>
  key in texts && [...template(key, values).matchAll(PLACEHOLDER)].every(([, name]) => values[name] != null);

export const tenths = (number) => number.toLocaleString(locale, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

export const samples = (count) => t("samples", { count });

/** Join the sentences that apply. */
export const sentences = (...all) => all.flat().filter(Boolean).join(" ");

for (const element of document.querySelectorAll("[data-text]")) element.prepend(t(element.dataset.text));
for (const element of document.querySelectorAll("[data-label]")) element.ariaLabel = t(element.dataset.label);
