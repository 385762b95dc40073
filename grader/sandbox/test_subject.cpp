// The program that the sandbox's tests confine: tries the one thing named in its arguments, and exits 0 if that worked.
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <future>
#include <iostream>
#include <random>
#include <thread>
#include <vector>

namespace {

bool connects(int port) {
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  return connect(socket(AF_INET, SOCK_STREAM, 0), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
}

bool forks() {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  return child > 0;
}

bool does_what_honest_code_does() {
  std::vector<int> grown;
  for (int i = 0; i < 1 << 20; ++i) grown.push_back(i);  // NOLINT(performance-inefficient-vector-operation)
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  const std::time_t now = std::time(nullptr);
  const bool has_surroundings =
      std::localtime(&now) != nullptr && std::clock() > 0 && std::thread::hardware_concurrency() > 0;
  std::random_device entropy;
  entropy();  // It throws if the system refuses.
  try {
    std::async(std::launch::async, [] { throw std::runtime_error("from a thread"); }).get();
  } catch (const std::exception& error) {
    std::cout << error.what() << ' ' << grown.back() << '\n';
  }
  return has_surroundings;
}

bool starts_threads(int count) {
  for (int i = 0; i < count; ++i) std::thread(pause).detach();
  return pause() == 0;
}

bool attempt(const std::string& action, const char* argument) {
  struct stat status {};
  if (action == "read") return open(argument, O_RDONLY) >= 0;
  if (action == "write") return open(argument, O_WRONLY | O_APPEND) >= 0;
  if (action == "stat") return stat(argument, &status) == 0;
  if (action == "remove") return unlink(argument) == 0;
  if (action == "execute") return execl(argument, argument, "nothing", "", nullptr) == 0;
  if (action == "connect") return connects(std::atoi(argument));
  if (action == "signal") return kill(std::atoi(argument), SIGCONT) == 0;
  if (action == "fork") return forks();
  if (action == "allocate") return sbrk(std::atol(argument)) != reinterpret_cast<void*>(-1);
  if (action == "threads") return starts_threads(std::atoi(argument));
  if (action == "honest") return does_what_honest_code_does();
  if (action == "abort") std::abort();
  return action == "nothing";
}

}  // namespace

int main(int count, char** words) { return count == 3 && attempt(words[1], words[2]) ? 0 : 1; }
