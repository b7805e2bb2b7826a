// Asks through the public library, for the rows of the matrix that time it.
#include <cosmos/cosmos.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 5) throw std::invalid_argument("usage: ask MODEL PROPERTIES PATHS TIMES");
  const cosmos::ModelChecker checker(argv[1]);
  const cosmos::Question question{
      .file = argv[2], .width = 0, .max_run = std::stoull(argv[3]), .seed = 1, .njob = 1};
  for (int left = std::stoi(argv[4]); left > 0; --left) {
    for (const cosmos::Answer& answer : checker.ask(question).results) {
      if (!answer.error.empty()) throw std::runtime_error(answer.error);
      std::cout << answer.low << ' ' << answer.high << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
