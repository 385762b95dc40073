#include "grader/cli/study/keyboard.hpp"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace warplab::cli::study {
namespace {

// A signal handler can reach nothing but globals.
termios original;
volatile std::sig_atomic_t altered = 0;

bool in_foreground() { return ::tcgetpgrp(STDIN_FILENO) == ::getpgrp(); }

void restore() {
  if (altered && in_foreground()) ::tcsetattr(STDIN_FILENO, TCSANOW, &original);
}

void restore_and_end(int signal) {
  restore();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Done before every wait, as the shell undoes it when the job is suspended.
void take_single_keys() {
  termios now{};
  if (::tcgetattr(STDIN_FILENO, &now) != 0 || (now.c_lflag & ICANON) == 0) return;
  if (!altered) original = now;
  altered = 1;
  now.c_lflag &= ~(ICANON | ECHO);
  now.c_cc[VMIN] = 1;
  now.c_cc[VTIME] = 0;
  ::tcsetattr(STDIN_FILENO, TCSANOW, &now);
}

}  // namespace

Keyboard::Keyboard() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(signal, restore_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  }
  if (available()) take_single_keys();
}

Keyboard::~Keyboard() {
  restore();
  altered = 0;
}

bool Keyboard::available() const { return in_foreground(); }

std::optional<char> Keyboard::wait_for_key(std::chrono::milliseconds timeout) {
  const bool listening = available();
  if (listening) take_single_keys();
  std::array<pollfd, 2> streams = {{{listening ? STDIN_FILENO : -1, POLLIN, 0}, {STDOUT_FILENO, 0, 0}}};
  if (::poll(streams.data(), streams.size(), static_cast<int>(timeout.count())) <= 0) return std::nullopt;
  char key = 0;
  return streams[1].revents == 0 && ::read(STDIN_FILENO, &key, 1) == 1 ? key : kEnd;
}

}  // namespace warplab::cli::study
