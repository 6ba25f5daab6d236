// BCDice's side of bench/games.py. Each line is a game and its commands, and is answered with the
// CPU seconds that one took.
const { DynamicLoader } = require("bcdice");
const readline = require("node:readline");

(async () => {
  const loader = new DynamicLoader();
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [name, commands] = JSON.parse(line);
    const game = await loader.dynamicLoad(name);
    const start = process.cpuUsage();
    for (const command of commands) {
      if (!game.eval(command)?.text) throw new Error(`${name} cannot read ${command}`);
    }
    const { user, system } = process.cpuUsage(start);
    console.log((user + system) / 1e6 / commands.length);
  }
})();
