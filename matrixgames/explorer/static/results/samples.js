// Results to start from, all made up. The first is shown when the address names none.

const lines = (...rows) => rows.join("\n");
const games = (...pairs) => pairs.flatMap(([line, times]) => Array(times).fill(line));

export const SAMPLES = {
  "A chart of records": lines(
    "deck,Aggro,Control,Combo,Midrange,Ramp",
    "Aggro,-,62-38,55-45,41-59,33-17",
    "Control,38-62,-,58-42,56-44,24-26",
    "Combo,45-55,42-58,-,57-43,29-21",
    "Midrange,59-41,44-56,43-57,-,22-28",
    "Ramp,17-33,26-24,21-29,28-22,-",
  ),
  "A chart of rates": lines(
    "fighter,Grappler,Zoner,Rusher,Allrounder",
    "Grappler,,35%,60%,45%",
    "Zoner,65%,,40%,50%",
    "Rusher,40%,60%,,55%",
    "Allrounder,55%,50%,45%,",
  ),
  "A log of games": lines(
    "winner,loser",
    ...games(
      ["Greedy,Random", 9],
      ["Random,Greedy", 1],
      ["Search,Greedy", 7],
      ["Greedy,Search", 3],
      ["Trapper,Search", 6],
      ["Search,Trapper", 4],
      ["Greedy,Trapper", 7],
      ["Trapper,Greedy", 3],
      ["Search,Random", 8],
    ),
  ),
};
