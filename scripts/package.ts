import { main } from './lib/command';
import { ROOT } from './lib/paths';
import { buildVsix } from './lib/vsix';

main(async () => {
  await buildVsix(ROOT);
});
