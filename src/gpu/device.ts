import type { AdapterSummary } from './results';

/** Work is laid out in rows of this many items: one workgroup, or one row of texels that needs no padding. */
export const ROW = 64;

/** Enough for the catalogue. The rest is for the layouts that pass by as a user types one. */
const MAX_PIPELINES = 256;

const ERROR_FILTERS = ['validation', 'out-of-memory', 'internal'] as const;

type Pipeline = GPUComputePipeline | GPURenderPipeline;

/** The commands and resources of one run. The resources are destroyed when it ends. */
export class Job {
  readonly commands: GPUCommandEncoder;
  private readonly resources: (GPUBuffer | GPUTexture)[] = [];

  constructor(private readonly device: GPUDevice) {
    this.commands = device.createCommandEncoder();
  }

  buffer(size: number, usage: number): GPUBuffer {
    const buffer = this.device.createBuffer({ size, usage });
    this.resources.push(buffer);
    return buffer;
  }

  upload(data: Uint32Array<ArrayBuffer>, usage: number): GPUBuffer {
    const buffer = this.buffer(data.byteLength, usage | GPUBufferUsage.COPY_DST);
    this.device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  }

  texture(format: GPUTextureFormat, rows: number, usage: number): GPUTexture {
    const texture = this.device.createTexture({ format, size: [ROW, rows], usage });
    this.resources.push(texture);
    return texture;
  }

  bindings(pipeline: Pipeline, resources: readonly GPUBindingResource[]): GPUBindGroup {
    return this.device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: resources.map((resource, binding) => ({ binding, resource })),
    });
  }

  dispatch(pipeline: GPUComputePipeline, resources: readonly GPUBindingResource[], rows: number): void {
    const pass = this.commands.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.bindings(pipeline, resources));
    pass.dispatchWorkgroups(1, rows);
    pass.end();
  }

  /** Runs a kernel that reads `input` and fills a buffer, and copies that buffer to `readBack`. */
  dispatchInto(
    readBack: GPUBuffer,
    pipeline: GPUComputePipeline,
    input: GPUBindingResource,
    rows: number,
  ): void {
    const buffer = this.buffer(readBack.size, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
    this.dispatch(pipeline, [input, { buffer }], rows);
    this.commands.copyBufferToBuffer(buffer, 0, readBack, 0, readBack.size);
  }

  destroy(): void {
    for (const resource of this.resources) resource.destroy();
  }
}

/** An open device: compiles pipelines once, runs jobs, and turns WebGPU's errors into rejections. */
export class Gpu {
  private readonly pipelines = new Map<string, Promise<Pipeline>>();

  constructor(
    private readonly device: GPUDevice,
    private readonly languageFeatures: ReadonlySet<string>,
    readonly adapter: AdapterSummary,
  ) {}

  /** Whether the device has this feature, or its WGSL this language extension. */
  has(feature: string): boolean {
    return this.device.features.has(feature) || this.languageFeatures.has(feature);
  }

  computePipeline(code: string): Promise<GPUComputePipeline> {
    return this.compile(code, code, (module) =>
      this.device.createComputePipelineAsync({ layout: 'auto', compute: { module } }),
    );
  }

  renderPipeline(
    code: string,
    target: GPUTextureFormat,
    topology: GPUPrimitiveTopology,
    buffers: GPUVertexBufferLayout[] = [],
  ): Promise<GPURenderPipeline> {
    return this.compile(JSON.stringify([code, target, topology, buffers]), code, (module) =>
      this.device.createRenderPipelineAsync({
        layout: 'auto',
        vertex: { module, buffers },
        fragment: { module, targets: [{ format: target }] },
        primitive: { topology },
      }),
    );
  }

  /** Submits what `record` records, and reads back the `size` bytes that it copies into `readBack`. */
  async run(
    size: number,
    record: (job: Job, readBack: GPUBuffer) => void,
  ): Promise<Uint32Array<ArrayBuffer>> {
    const job = new Job(this.device);
    try {
      return await this.catchingErrors(async () => {
        const readBack = job.buffer(size, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
        record(job, readBack);
        this.device.queue.submit([job.commands.finish()]);
        await readBack.mapAsync(GPUMapMode.READ);
        return new Uint32Array(readBack.getMappedRange().slice(0));
      });
    } finally {
      job.destroy();
    }
  }

  private compile<P extends Pipeline>(
    key: string,
    code: string,
    create: (module: GPUShaderModule) => Promise<P>,
  ): Promise<P> {
    const cached = this.pipelines.get(key);
    if (cached) return cached as Promise<P>;
    if (this.pipelines.size >= MAX_PIPELINES) this.pipelines.clear();
    const pipeline = this.catchingErrors(async () => create(this.device.createShaderModule({ code })));
    this.pipelines.set(key, pipeline);
    pipeline.catch(() => this.pipelines.delete(key));
    return pipeline;
  }

  /**
   * Error scopes are one stack for the whole device, so they are popped as soon as `work` first awaits.
   * That keeps concurrent checks from taking each other's errors.
   */
  private async catchingErrors<T>(work: () => Promise<T>): Promise<T> {
    for (const filter of ERROR_FILTERS) this.device.pushErrorScope(filter);
    const result = work();
    const errors = Promise.all(ERROR_FILTERS.map(() => this.device.popErrorScope()));
    await Promise.allSettled([result, errors]);
    // A failed submission still maps, as zeros. A scope's error is also the cause of any rejection.
    const error = (await errors).find((caught) => caught !== null);
    if (error) throw new Error(error.message);
    return result;
  }
}
