export * from './abi/exports';
