import type { Tool } from '@tooltrail/writer/toolkit';
import { z } from 'zod';
import { SERVICES } from '../world/model.ts';

export type Register = <Shape extends z.ZodRawShape>(tool: Tool<Shape>) => void;

export const LIMIT_BOUNDS = { min: 1, max: 50 };

export const service = z.enum(SERVICES).optional().describe('Only this service.');
export const limit = z.int().default(10).describe(`How many to return, at most ${LIMIT_BOUNDS.max}.`);
export const ticketId = z.string().describe('Such as "TCK-1001", from search_tickets.');

/** Whether the text holds every word, in any case. */
export const hasWords = (text: string, words = '') =>
  words
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));
