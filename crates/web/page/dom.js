// Builds elements. Strings only ever become text nodes, so a user's text is never markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  element.replaceChildren(fragment);
}

/**
 * As `fill`, but a button that had the focus hands it to the one that takes its place.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function refill(element, children) {
  const buttons = () => [...element.querySelectorAll("button")];
  const focused = buttons().findIndex((it) => it === document.activeElement);
  fill(element, children);
  if (focused >= 0) (buttons()[focused] ?? buttons().at(-1))?.focus({ preventScroll: true });
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} act
 * @param {Attributes} [attributes]
 */
export function button(label, act, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, ...[label].flat());
  element.addEventListener("click", act);
  return element;
}

const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7z",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l8 7-8 7z",
  flip: "M7 20V5M3 9l4-4 4 4M17 4v15M13 15l4 4 4-4",
  closer: "M12 5v14M5 12h14",
  farther: "M5 12h14",
  focus: "M12 3v4M12 17v4M3 12h4M17 12h4M12 7a5 5 0 100 10 5 5 0 000-10",
  whole: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  theme: "M20 14A8.5 8.5 0 0110 4a8.5 8.5 0 1010 10z",
};

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} act
 */
export function iconButton(name, label, act) {
  const icon = svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
  return button(icon, act, { class: "icon", title: label, "aria-label": label });
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.setAttribute("aria-label", label);
  return html("label", { class: "field" }, html("span", {}, label), control);
}

/** @param {Attributes} [attributes] */
export function textInput(attributes = {}) {
  return html("input", {
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    ...attributes,
  });
}

/**
 * @param {[value: string, label: string][]} choices
 * @param {string} chosen
 */
export function select(choices, chosen) {
  const element = html("select");
  fill(
    element,
    choices.map(([value, label]) => html("option", { value, selected: value === chosen }, label)),
  );
  return element;
}

/**
 * @param {string} label
 * @param {boolean} isOn
 * @param {(isOn: boolean) => unknown} change
 */
export function toggle(label, isOn, change) {
  const box = html("input", { type: "checkbox", checked: isOn });
  box.addEventListener("change", () => change(box.checked));
  return html("label", { class: "toggle" }, box, label);
}

/**
 * @param {() => unknown} submit
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function form(submit, attributes, ...children) {
  const element = html("form", attributes, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/**
 * A picture from the server, which has escaped every name in it.
 * @param {string} markup
 */
export function picture(markup) {
  return document.importNode(
    new DOMParser().parseFromString(markup, "image/svg+xml").documentElement,
    true,
  );
}

/** @param {Event} event */
export const isInField = ({ target }) =>
  target instanceof Element && !!target.closest("input:not([type=checkbox]), textarea, dialog");

/**
 * Runs actions on keys, while a view is shown and no field is being typed in. A menu keeps the
 * focus after a choice, so it gives up the arrows, which would make another, but keeps letters.
 * @param {HTMLElement} view
 * @param {Record<string, () => unknown>} actions
 * @param {AbortSignal} [signal]
 */
export function bindKeys(view, actions, signal) {
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const isTyping =
      isInField(event) || (event.target instanceof HTMLSelectElement && event.key.length === 1);
    const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (isTyping || isTaken || !Object.hasOwn(actions, key)) return;
    if (view.checkVisibility({ visibilityProperty: true })) {
      event.preventDefault();
      actions[key]();
    }
  };
  document.addEventListener("keydown", press, { signal });
}
