export { setup as default } from '../../support/build';
