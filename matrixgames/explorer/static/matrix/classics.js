// Games to start from. The first is shown when the address names none.

const game = (name, rows, columns, payoffs) => ({ name, params: { payoffs, rows, columns } });

export const CLASSICS = [
  game("Morra", "One finger,Two fingers", "One finger,Two fingers", "-2,3;3,-4"),
  game(
    "Rock, paper, scissors",
    "Rock,Paper,Scissors",
    "Rock,Paper,Scissors",
    "0,-1,1;1,0,-1;-1,1,0",
  ),
  game("Matching pennies", "Heads,Tails", "Heads,Tails", "1,-1;-1,1"),
  game("Saddle point", null, null, "5,-2,1;6,4,2;0,7,-1"),
  game("Dominance", null, null, "2,0,4;1,2,3;4,1,2"),
  game(
    "Colonel Blotto",
    "4 + 0,3 + 1,2 + 2,1 + 3,0 + 4",
    "3 + 0,2 + 1,1 + 2,0 + 3",
    "4,2,1,0;1,3,0,-1;-2,2,2,-2;-1,0,3,1;0,1,2,4",
  ),
];
