// Small pieces that many elements share.

/** @import { Attributes, Child } from './dom.js' */
/** @import { IconName } from './icons.js' */
import { report } from './api.js';
import { h } from './dom.js';
import { Announcer } from './elements/announcer.js';
import { icon } from './icons.js';
import { announce } from './state.js';

/** @param {string} label @param {() => unknown} onclick @param {string} style @param {IconName} [glyph] */
export const button = (label, onclick, style = '', glyph) =>
  h('button', { type: 'button', class: `button ${style}`, onclick: () => onclick() }, glyph && icon(glyph), h('span', { class: 'clip' }, label));

/** @param {IconName} glyph @param {string} label @param {() => unknown} onclick */
export const iconButton = (glyph, label, onclick, style = 'quiet') =>
  h('button', { type: 'button', class: `button square ${style}`, 'aria-label': label, title: label, onclick: () => onclick() }, icon(glyph));

/** @param {string} label @param {() => string} text */
export function copyButton(label, text) {
  const copy = iconButton('copy', label, () => navigator.clipboard.writeText(text()).then(done, report), 'quiet small');
  const done = () => {
    announce('Copied.');
    copy.replaceChildren(icon('check'));
    setTimeout(() => copy.replaceChildren(icon('copy')), 1500);
  };
  return copy;
}

/** @param {'quiet' | 'info' | 'warning' | 'error'} tone @param {string} text @param {Child[]} actions */
export const notice = (tone, text, ...actions) =>
  h('div', { class: `notice ${tone}` }, icon(tone === 'warning' || tone === 'error' ? 'alert' : 'info'), h('div', {}, h('p', {}, text), ...actions));

/** Fills a screen that has nothing else to show. @param {IconName} glyph @param {string} title @param {Child[]} rest */
export const blank = (glyph, title, ...rest) =>
  h('div', { class: 'blank' }, icon(glyph), h('h2', {}, title), ...rest.map(child => (typeof child === 'string' ? h('p', {}, child) : child)));

export const loading = () => h('div', { class: 'loading', role: 'img', 'aria-label': 'Loading' }, h('span', { class: 'spinner' }));

/** @param {string} combination */
export const keys = combination => h('kbd', { 'aria-hidden': 'true' }, combination);

/** @param {import('./types.js').Family} family */
export const face = family => h('span', { class: 'face', 'data-family': family }, icon(family));

export const logo = (size = 24) => h('img', { src: import.meta.resolve('./conch.svg'), alt: '', width: size, height: size });

/** A box that scrolls, by keyboard too. @param {string} label @param {Attributes} attributes @param {Child[]} children */
export const scroller = (label, attributes, ...children) => h('div', { role: 'group', tabindex: 0, 'aria-label': label, ...attributes }, ...children);

/**
 * Opens content in a modal dialog, which leaves the page when it closes.
 * @param {HTMLElement} content
 * @param {string} label
 * @param {string} style
 */
export function openDialog(content, label, style) {
  // A modal dialog silences the page's own announcer.
  const dialog = h('dialog', { class: style, 'aria-label': label }, content, new Announcer());
  // The backdrop reports its clicks as the dialog's. A selection dragged out to it is no click.
  dialog.onpointerdown = down => (dialog.onclick = click => down.target === dialog && click.target === dialog ? dialog.close() : undefined);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Returns the dialog that is open, if one is. A selector would search the whole chat at each key. */
export const shownDialog = () => [...document.body.children].filter(child => child instanceof HTMLDialogElement).findLast(dialog => dialog.open);

export const composer = () => /** @type {HTMLElement & {insert: (text: string) => void}} */ (document.querySelector('conch-composer'));

/** Closes the dialog that holds an element. @param {Element} element */
export const closeDialog = element => element.closest('dialog')?.close();

/** @param {Element} content @param {Child} emblem @param {string} title @param {Child} subtitle @param {Child[]} actions */
export const dialogHead = (content, emblem, title, subtitle, ...actions) =>
  h('div', { class: 'dialog-head' },
    emblem,
    h('div', { class: 'titles' }, h('h2', { class: 'clip', dir: 'auto' }, title), h('p', { class: 'muted clip' }, subtitle)),
    ...actions,
    iconButton('close', 'Close', () => closeDialog(content)),
  );
