import assert from 'node:assert/strict';
import { analysed, edited } from './check';

/** The source after each fix that is offered for its first fault. */
function fixes(id: string, source: string) {
  const analysis = analysed(id, source);
  return analysis.repairs(analysis.faults()[0]).map(({ edits }) => edited(source, edits));
}

/** `«old‖first fix‖second fix»`, where a fix that is empty leaves that place alone. */
const CASES: Record<string, [string, string]> = {
  'extends the sign of a word that was shifted in place': [
    'glsl',
    'float y(uint w){ w>>=8; return float(«w&0xFFu‖int(w << 24) >> 24‖»)/«127.0‖‖255.0»; }',
  ],
  'offers the sign and the scale where either may be wrong': [
    'glsl',
    'vec2 f(uint p){ return vec2(float(«p&31u‖int(p << 27) >> 27‖»)/«15.0‖‖31.0»,float(p>>5&63u)/31.0); }',
  ],
  'replaces a cast that would undo the sign': [
    'metal',
    'float f(uint v){ return float(«uchar(v&0xff)‖int(v << 24) >> 24‖»)/«127.0f‖‖255.0f»; }',
  ],
  'takes the signed twin of a built-in': [
    'wgsl',
    'fn f(p:u32)->vec4f{ return vec4f(«unpack4xU8‖unpack4xI8‖»(p))/«127.0‖‖255.0»; }',
  ],
  'takes the signed twin of an accessor': [
    'ts',
    'export const f=(v:DataView,o:number)=>v.«getUint16‖getInt16‖»(o,true)/«32767‖‖65535»;',
  ],
  'widens the mask where a bit is left unread': [
    'glsl',
    'vec3 f(uint p){ return vec3(float(p>>11&0x1Fu)/31.0,float(p>>5&«0x1Fu‖0x3Fu»)/63.0,float(p&0x1Fu)/31.0); }',
  ],
  'changes the scale where the mask fits its neighbour': [
    'glsl',
    'vec2 f(uint p){ return vec2(float(p&0x1Fu)/«63.0‖31.0»,float(p>>5&0x3Fu)/63.0); }',
  ],
  'offers the scale and the mask for a field by itself': [
    'glsl',
    'float f(uint p){ return float((p>>10)&«0x3FFu‖‖0xFFu»)/«255.0‖1023.0‖»; }',
  ],
  'masks a lane that holds its neighbour': [
    'hlsl',
    'float3 F(uint w){ return float3(w&0xFFu,«w>>8‖((w>>8) & 0xFFu)»,(w>>16)&0xFFu)/255.0; }',
  ],
  'leaves a scale that suits other fields': [
    'glsl',
    'vec4 f(uint p){ return vec4(p&1023u,(p>>10)&1023u,(p>>20)&1023u,p>>30)/1023.0; }',
  ],
  'offers no mask that would wipe the earlier passes of a loop': [
    'glsl',
    'uint f(vec4 v){ uint w=0u; for(int i=0;i<4;i++) w|=uint(int(clamp(v[i],-1.0,1.0)*127.0))<<(i*8); return w; }',
  ],
};

describe('the fixes of a field', () => {
  for (const [name, [id, marked]] of Object.entries(CASES)) {
    const version = (index: number) =>
      marked.replace(/«(.*?)»/g, (_, sides: string) => sides.split('‖')[index] || sides.split('‖')[0]);
    const count = /«(.*?)»/.exec(marked)?.[1].split('‖').length ?? 1;
    const expected = Array.from({ length: count - 1 }, (_, index) => version(index + 1));
    it(name, () => assert.deepEqual(fixes(id, version(0)), expected));
  }
});
