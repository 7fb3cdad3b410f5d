/** VS Code finds markup in strings that look plain. A repository's text must stay text. */

/** For the status bar and quick picks, where `$(name)` is an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\\?\$\([\w~-]+\)/g, (icon) => `\\$(${icon.slice(icon.indexOf("(") + 1)}`);
}

/** For notifications, where `[text](command:name)` is a link that runs a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
