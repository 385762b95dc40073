// Colours the code, and eases getting about. A page reads whole without it.
// Prism only says where the tokens are: every character reaches the page as a text node, never as markup.
(() => {
  const cuda = Prism.languages.extend('cpp', {});
  cuda.keyword = [
    /\b__(?:global|device|host|shared|constant|managed|restrict|forceinline|noinline|launch_bounds|align)__\b/,
    cuda.keyword,
  ].flat();
  cuda.builtin = /\b(?:threadIdx|blockIdx|blockDim|gridDim|warpSize)\b/;
  const ptx = {
    keyword: {pattern: /^(@\S+ )?[a-z][\w.:]*/m, lookbehind: true},
    builtin: /%(?:n?tid|n?ctaid|laneid)\b/,
  };
  const sass = {
    comment: /^[0-9a-f]{4,}(?= )/m,
    keyword: {pattern: /^( +(?:@\S+ +)?)[A-Z][\w.]*/m, lookbehind: true},
  };
  const kinds = {
    keyword: 'keyword', boolean: 'keyword', 'directive': 'keyword', 'directive-hash': 'keyword', builtin: 'builtin',
    comment: 'comment', string: 'literal', char: 'literal', 'raw-string': 'literal', number: 'literal',
  };

  function* runs(token, kind) {
    if (typeof token === 'string') yield [token, kind];
    else if (Array.isArray(token)) for (const each of token) yield* runs(each, kind);
    else yield* runs(token.content, kinds[token.type] ?? kind);
  }

  function span(text, kind) {
    return kind ? Object.assign(document.createElement('span'), {className: kind, textContent: text}) : text;
  }

  // The lines are read as one text, since a comment or a macro may run over several.
  function colourLines(lines) {
    const text = lines.map(line => line.textContent).join('\n');
    const coloured = [[]];
    for (const [run, kind] of runs(Prism.tokenize(text, cuda))) {
      run.split('\n').forEach((part, i) => {
        if (i > 0) coloured.push([]);
        if (part) coloured.at(-1).push(span(part, kind));
      });
    }
    lines.forEach((line, i) => line.replaceChildren(...coloured[i]));
  }

  for (const file of document.querySelectorAll('.source')) {
    const stretches = [[]];
    for (const part of file.querySelectorAll('.text > code, .gap')) {
      if (part.matches('.gap')) stretches.push([]);
      else stretches.at(-1).push(part);
    }
    stretches.forEach(colourLines);
  }
  for (const [name, grammar] of Object.entries({ptx, sass})) {
    for (const listing of document.querySelectorAll(`pre.${name}`)) {
      listing.replaceChildren(...[...runs(Prism.tokenize(listing.textContent, grammar))].map(run => span(...run)));
    }
  }

  // A link to a line opens it. In a notebook's frame, the browser would follow the link out of the page.
  document.addEventListener('click', event => {
    const link = event.target.closest('a[href^="#"]');
    const target = link && document.getElementById(link.getAttribute('href').slice(1));
    if (!target) return;
    if (target.matches('summary')) target.parentElement.open = true;
    if (parent === window) return;
    event.preventDefault();
    target.scrollIntoView({block: 'center'});
    target.focus({preventScroll: true});
  });

  // Up and Down go from one line that opens to the next.
  const openable = [...document.querySelectorAll('.source summary')];
  document.addEventListener('keydown', event => {
    const at = openable.indexOf(event.target), step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    if (at < 0 || !openable[at + step] || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openable[at + step].focus();
  });

  if (parent !== window) {
    new ResizeObserver(() => parent.postMessage({warplabHeight: document.body.offsetHeight + 1}, '*'))
        .observe(document.body);
  }
})();
