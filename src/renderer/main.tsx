import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './tokens.css';
import './base.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { CrashBoundary } from './app/CrashBoundary.tsx';

// The app's modules wait for the service's first answers. Loaded this way, a failure there gets a message too.
// Suspense would do the same, but holds the first screen back for 300 ms.
const { App } = await import('./app/App.tsx').catch((error: unknown) => ({
  App: (): never => {
    throw error;
  },
}));

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <CrashBoundary>
      <App />
    </CrashBoundary>
  </StrictMode>,
);
