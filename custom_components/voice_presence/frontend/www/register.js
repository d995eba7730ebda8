// Every page of Home Assistant loads this. The frontend replaces the registry of elements as it
// starts, so the card is defined only after that.

await customElements.whenDefined("home-assistant");
const { TYPE, VoicePresenceCard } = await import("./card.js");
const { say, userLanguage } = await import("./texts.js");

// A page that stays open through an update loads a second copy.
if (!customElements.get(TYPE)) {
  customElements.define(TYPE, VoicePresenceCard);
  (window.customCards ??= []).push({
    type: TYPE,
    name: "Voice Presence",
    preview: true,
    get description() {
      return say(userLanguage(), "description");
    },
  });
}
