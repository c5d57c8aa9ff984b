/** A layout, or a set of flags or an enum, that the workspace's code has. It is picked by its name. */
export interface OfferedLayout {
  readonly name: string;
  /** Layout text. */
  readonly text: string;
  /** `material.glsl:12` */
  readonly from: string;
  /** It comes from named constants alone. */
  readonly isSet: boolean;
}

/** The user's layouts and the workspace's, as the readers of layout text take them. */
export function withOffered(
  named: Readonly<Record<string, string>>,
  offered: readonly OfferedLayout[],
): Record<string, string> {
  return { ...Object.fromEntries(offered.map(({ name, text }) => [name, text])), ...named };
}
