#!/usr/bin/env node
import { main } from '../dist/esm/wrap/main.js';

await main(process.argv.slice(2));
