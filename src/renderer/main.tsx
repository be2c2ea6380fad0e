import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './tokens.css';
import './base.css';
import { lazy, StrictMode, Suspense } from 'react';
import { createRoot } from 'react-dom/client';
import { CrashBoundary } from './app/CrashBoundary.tsx';

// The app's modules wait for the service's first answers. Loaded this way, a failure there gets a message too.
const App = lazy(async () => ({ default: (await import('./app/App.tsx')).App }));

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <CrashBoundary>
      <Suspense>
        <App />
      </Suspense>
    </CrashBoundary>
  </StrictMode>,
);
