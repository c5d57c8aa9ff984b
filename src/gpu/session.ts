import { Gpu } from './device';
import type { AdapterSummary, Unavailable } from './results';

/** Routes that need one of these are used wherever the adapter has it. */
const WANTED_FEATURES = ['texture-formats-tier1', 'rg11b10ufloat-renderable', 'bgra8unorm-storage'];

/** Work on a lost device can fail a moment before the loss is announced. */
const LOSS_NOTICE_MS = 100;

const ENABLE_WEBGPU =
  'For VS Code on Linux, quit it fully and run: code --enable-unsafe-webgpu --enable-features=Vulkan. ' +
  'Or export the inspector as a page, and open the file in a browser that has WebGPU.';

const ADVICE: Readonly<Record<Unavailable['cause'], string>> = {
  'no WebGPU': ENABLE_WEBGPU,
  'no adapter': `Check that hardware acceleration is on and the graphics driver is current. ${ENABLE_WEBGPU}`,
  'device lost': 'Check again to get a new device. If it keeps happening, restart VS Code or the browser.',
  error: 'Check again. If it keeps happening, report it with this message and the name of your GPU.',
};

const CHOSEN_BY_WINDOWS =
  'On Windows this is the GPU that VS Code or the browser runs on, which in a laptop is usually the ' +
  'integrated one. To check another, choose it for that program under Settings > System > Display > Graphics.';

/** The parts of `navigator` that a session uses. */
type Platform = Pick<Navigator, 'gpu' | 'userAgent'>;

interface Connection {
  readonly gpu: Gpu;
  readonly lost: Promise<Unavailable>;
}

function unavailable(cause: Unavailable['cause'], reason: string, detail: string = ''): Unavailable {
  const firstLine = detail.trim().split('\n')[0].replace(/\.$/, '');
  return {
    verdict: 'unavailable',
    cause,
    reason: firstLine ? `${reason}: ${firstLine}.` : `${reason}.`,
    advice: ADVICE[cause],
  };
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function describeAdapter(
  adapter: GPUAdapter & { isFallbackAdapter?: boolean },
  userAgent: string,
): AdapterSummary {
  const { info } = adapter;
  const parts = [info.vendor, info.architecture, info.description].filter((part) => part !== '');
  const name = parts.join(' · ') || 'unnamed adapter';
  // The older editors that the manifest admits have this flag on the adapter itself.
  const software = info.isFallbackAdapter || adapter.isFallbackAdapter === true;
  if (software) return { name: `${name} (software)`, software };
  // Chromium ignores `powerPreference` there.
  return /Windows.*Chrome\//.test(userAgent)
    ? { name, software, note: CHOSEN_BY_WINDOWS }
    : { name, software };
}

/** A page's hold on the GPU. It opens a device on first use, and a new one after a loss or a failure. */
export class GpuSession {
  /** Told of every lost device, whether or not a check was running. */
  onLost?: (why: Unavailable) => void;

  private connection?: Promise<Connection | Unavailable>;

  constructor(private readonly platform: Platform = navigator) {}

  /** Gives the result of `work`, or why there is none. Never rejects. */
  async use<T>(work: (gpu: Gpu) => Promise<T>): Promise<T | Unavailable> {
    const connection = await (this.connection ??= this.open());
    if ('cause' in connection) {
      this.connection = undefined;
      return connection;
    }
    try {
      return await work(connection.gpu);
    } catch (error) {
      const failure = unavailable('error', 'The check failed', messageOf(error));
      return Promise.race([
        connection.lost,
        new Promise<Unavailable>((resolve) => setTimeout(resolve, LOSS_NOTICE_MS, failure)),
      ]);
    }
  }

  private async open(): Promise<Connection | Unavailable> {
    const { gpu, userAgent } = this.platform;
    if (!gpu) return unavailable('no WebGPU', 'WebGPU is not enabled in this window');
    try {
      const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
      if (!adapter) return unavailable('no adapter', 'WebGPU found no adapter');
      const requiredFeatures = WANTED_FEATURES.filter((feature) => adapter.features.has(feature));
      const device = await adapter.requestDevice({ requiredFeatures: requiredFeatures as GPUFeatureName[] });
      const languageFeatures = new Set(gpu.wgslLanguageFeatures);
      return {
        gpu: new Gpu(device, languageFeatures, describeAdapter(adapter, userAgent)),
        lost: device.lost.then((info) => this.lose(info)),
      };
    } catch (error) {
      return unavailable('no adapter', 'WebGPU could not open a device', messageOf(error));
    }
  }

  private lose(info: GPUDeviceLostInfo): Unavailable {
    const why = unavailable('device lost', 'The GPU device was lost', info.message);
    this.connection = undefined;
    this.onLost?.(why);
    return why;
  }
}
