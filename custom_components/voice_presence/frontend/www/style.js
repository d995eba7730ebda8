// Every colour comes from the theme.

export const STYLE = `
  [hidden] { display: none !important; }
  ha-card { height: 100%; box-sizing: border-box; --mdc-icon-size: 22px; }
  ha-icon { display: flex; }
  button { all: unset; box-sizing: border-box; cursor: pointer; }
  button:focus-visible { outline: 2px solid var(--primary-color); outline-offset: 2px; }

  .notice { margin: 0; padding: 16px; color: var(--secondary-text-color); }
  .notice:has(+ .rooms:not([hidden])) { padding-bottom: 0; }
  .rooms { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(280px, 100%), 1fr)); gap: 8px; padding: 12px; }
  .titled > :is(.notice, .rooms) { padding-top: 0; }
  .titled > .notice:not([hidden]) + .rooms { padding-top: 12px; }

  .room {
    display: flex; flex-direction: column; gap: 10px; min-width: 0; padding: 10px 12px; border-radius: 12px;
    background: color-mix(in srgb, var(--primary-text-color) 4%, transparent);
  }
  .room.occupied { background: color-mix(in srgb, var(--primary-color) 11%, transparent); }
  header, footer, .title, .people li, .choices button { display: flex; align-items: center; gap: 10px; min-width: 0; }
  .title { flex: 1; min-height: 40px; border-radius: 8px; }
  .title > ha-icon { width: 40px; flex: none; justify-content: center; color: var(--state-inactive-color, var(--secondary-text-color)); }
  .occupied .title > ha-icon { color: var(--primary-color); }
  .title > span, .people li > span:last-child { display: grid; min-width: 0; }
  .name { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; font-weight: 500; color: var(--primary-text-color); }
  .title .name { font-size: 16px; }
  .status { font-size: 12px; line-height: 16px; color: var(--secondary-text-color); }

  .switch {
    position: relative; flex: none; width: 48px; height: 28px; padding: 2px; border-radius: 14px; --mdc-icon-size: 16px;
    background: color-mix(in srgb, var(--primary-text-color) 22%, transparent); transition: background 0.15s;
  }
  .switch::before { content: ""; position: absolute; inset: -8px 0; }
  .switch ha-icon {
    width: 24px; height: 24px; align-items: center; justify-content: center; border-radius: 50%; transition: translate 0.15s;
    background: var(--card-background-color); color: var(--secondary-text-color);
  }
  .switch[aria-checked="true"] { background: var(--primary-color); }
  .switch[aria-checked="true"] ha-icon { translate: 20px; color: var(--primary-color); }

  .people { display: grid; grid-template-columns: repeat(auto-fill, minmax(124px, 1fr)); gap: 10px; margin: 0; padding: 0; }
  .avatar {
    --tint: var(--secondary-text-color);
    position: relative; display: grid; place-items: center; flex: none; box-sizing: border-box; width: 40px; height: 40px;
    overflow: hidden; border-radius: 50%; font-size: 18px; font-weight: 500;
    color: color-mix(in srgb, var(--tint) 65%, var(--primary-text-color));
  }
  .avatar.male { --tint: var(--indigo-color); }
  .avatar.female { --tint: var(--teal-color); }
  .avatar.child { --tint: var(--orange-color); }
  .avatar.member { background: color-mix(in srgb, var(--tint) 28%, var(--card-background-color)); }
  .avatar.guest { border: 1.5px dashed currentColor; }
  .avatar img { position: absolute; inset: 0; width: 100%; height: 100%; object-fit: cover; }

  footer { flex-wrap: wrap; gap: 4px 10px; margin-top: auto; }
  .badge {
    padding: 3px 10px; border-radius: 12px; font-size: 12px; font-weight: 500; color: var(--primary-text-color);
    background: color-mix(in srgb, var(--warning-color) 28%, transparent);
  }
  .ask { margin: -6px -6px -6px auto; padding: 8px 10px; border-radius: 18px; font-weight: 500; color: var(--primary-color); }
  .ask:hover, .choices button:hover { background: color-mix(in srgb, var(--primary-color) 12%, transparent); }

  dialog {
    box-sizing: border-box; width: min(440px, calc(100vw - 32px)); padding: 24px; border: 0; border-radius: 24px; --mdc-icon-size: 22px;
    background: var(--card-background-color); color: var(--primary-text-color);
  }
  dialog::backdrop { background: rgb(0 0 0 / 45%); }
  dialog h2 { margin: 0; font-size: 22px; font-weight: 400; }
  dialog p { margin: 8px 0 16px; color: var(--secondary-text-color); overflow-wrap: anywhere; }
  .choices { display: grid; grid-template-columns: repeat(auto-fill, minmax(140px, 1fr)); gap: 4px; min-width: 0; margin: 0 -8px 16px; padding: 0; border: 0; }
  .choices button { padding: 8px; border-radius: 12px; }
  .choices:disabled { opacity: 0.5; }
`;
