import { addCharts } from './charts.js';
import { bytes, clock, count, element, whole } from './format.js';
import { drawGraph } from './graph.js';

const POLL_MILLIS = 1000;
const PATIENCE_MILLIS = 10000;
const CROWDED = 0.75;
const STATES = ['failed', 'recovering', 'running', 'stopped'];

const list = document.getElementById('queries');
const cards = new Map();

// Leaves text that has not changed alone, so that it can be selected and copied.
function setText(node, text) {
  if (node.textContent !== (text ?? '')) node.textContent = text ?? '';
  node.hidden = !text;
}

function totals({ totals, checkpointed, lastProgress, history }) {
  const commit = checkpointed ? 'checkpoint' : 'commit';
  return {
    'Rows in': whole(totals.inputRows),
    'Rows out': whole(totals.outputRows),
    Checkpoints: checkpointed ? whole(totals.batches) : 'off',
    [`Last ${commit}`]: lastProgress ? `${clock(history.at(-1).timeMillis)}, batch ${lastProgress.batchId}` : '–',
    'Late rows': whole(totals.lateRows),
    'Dropped as late': whole(totals.droppedLateRows),
    'Failed rows': whole(totals.failedRows),
    'Dead letters': whole(totals.deadLetters),
  };
}

function stageNode({ kind, label, inputs, ring }) {
  const node = { label: `${kind.toLowerCase()}: ${label}`, inputs };
  if (ring) {
    const share = Math.min(1, ring.used / ring.capacity);
    const amount = ring.unit === 'bytes' ? `${bytes(ring.used)} of ${bytes(ring.capacity)}` : `${count(ring.used)} of ${count(ring.capacity)} ${ring.unit}`;
    node.meter = { share, alarming: share >= CROWDED, text: `ring ${Math.round(100 * share)}% full, ${amount}` };
  }
  return node;
}

function addCard() {
  const section = document.getElementById('query').content.firstElementChild.cloneNode(true);
  const part = selector => section.querySelector(selector);
  list.append(section);
  const drawCharts = addCharts(part('.charts'));

  function show(query, nowMillis) {
    section.dataset.state = query.state;
    setText(part('h2'), query.name ?? query.id);
    setText(part('.state'), query.state);
    setText(part('.status'), query.error || query.status.retrying.length ? '' : query.status.message);
    setText(part('.error'), query.error ?? query.status.retrying.join('\n'));
    setText(part('.warning'), query.warning);
    setText(part('pre'), query.explanation);
    part('.totals').replaceChildren(...Object.entries(totals(query)).map(([name, value]) => {
      const pair = element('div');
      pair.append(element('dt', name), element('dd', value));
      return pair;
    }));
    part('.graph').replaceChildren(drawGraph(query.stages.map(stageNode)));
    part('.charts').hidden = query.history.length === 0;
    if (query.history.length > 0) {
      // A query without input makes no batches, which shows as a gap that grows.
      const lastMillis = query.history.at(-1).timeMillis;
      drawCharts(query.history, query.state === 'running' ? Math.max(nowMillis, lastMillis) : lastMillis);
    }
  }
  return { section, show };
}

function showAll(queries, nowMillis) {
  for (const [runId, card] of cards) {
    if (!queries.some(query => query.runId === runId)) {
      card.section.remove();
      cards.delete(runId);
    }
  }
  for (const query of queries) {
    if (!cards.has(query.runId)) cards.set(query.runId, addCard());
    cards.get(query.runId).show(query, nowMillis);
  }
  const counts = STATES.map(state => [queries.filter(query => query.state === state).length, state]);
  const summary = counts.filter(([number]) => number > 0).map(pair => pair.join(' ')).join(', ');
  setText(document.getElementById('summary'), summary || 'No query has started yet.');
}

async function poll() {
  const offline = document.getElementById('offline');
  try {
    if (!document.hidden) {
      const response = await fetch('api/queries', { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
      if (!response.ok) throw new Error(await response.text());
      // The server's clock, since the batches are timed by it.
      showAll(await response.json(), Date.parse(response.headers.get('Date')));
      setText(offline, '');
    }
  } catch (error) {
    setText(offline, `Gyre does not answer, so this page is out of date. ${error.message}`);
  }
  setTimeout(poll, POLL_MILLIS);
}

poll();
