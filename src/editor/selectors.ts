import type * as vscode from 'vscode';

/** By file extension as well, for when another extension has given these files a language id of its own. */
export const SHADERS: vscode.DocumentFilter[] = [
  ...['glsl', 'wgsl', 'wesl', 'hlsl', 'shaderlab', 'slang', 'metal'].map((language) => ({ language })),
  {
    pattern:
      '**/*.{glsl,glsli,glslf,glslv,vert,frag,geom,comp,tesc,tese,rgen,rint,rahit,rchit,rmiss,rcall,' +
      'wgsl,wesl,hlsl,hlsli,fx,fxh,cginc,compute,usf,ush,shader,slang,slangh,metal}',
  },
];

export const ALL_LANGUAGES: vscode.DocumentFilter[] = [
  ...SHADERS,
  ...[
    'c',
    'cpp',
    'cuda-cpp',
    'objective-c',
    'objective-cpp',
    'javascript',
    'javascriptreact',
    'typescript',
    'typescriptreact',
  ].map((language) => ({ language })),
  { pattern: '**/*.{c,cc,cpp,cxx,cu,cuh,h,hh,hpp,hxx,inl,js,jsx,cjs,mjs,ts,tsx,cts,mts}' },
];
