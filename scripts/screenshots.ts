import { buildExtension } from './lib/build';
import { main } from './lib/command';
import { runInEditor } from './lib/editor';

const SETTINGS = {
  // Shader Bits has no grammars. These built-in ones stand in for a user's own highlighter.
  'files.associations': { '*.glsl': 'cpp', '*.wgsl': 'rust' },
  // The default that the manifest gives shader languages, which the stand-ins would lose.
  'editor.colorDecoratorsActivatedOn': 'click',
  'breadcrumbs.enabled': false,
  'workbench.colorCustomizations': { 'editorCursor.foreground': '#00000000' },
  'editor.matchBrackets': 'never',
  'editor.hover.above': false,
  'editor.lightbulb.enabled': 'off',
  'editor.lineNumbers': 'off',
  'editor.minimap.enabled': false,
  'editor.occurrencesHighlight': 'off',
  'editor.renderLineHighlight': 'none',
  'editor.stickyScroll.enabled': false,
};

main(async () => {
  buildExtension('development');
  await runInEditor({ entry: 'scripts/lib/scenes.ts', files: [] }, { settings: SETTINGS, scale: 2 });
  console.log('The pictures are in docs/images.');
});
