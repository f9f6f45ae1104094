#include "device/callbacks.h"

#include <pthread.h>

#include <map>

#include "device/handles.h"

namespace emu {

// The calls that are due on one thread.
struct Mailbox {
  struct Call {
    aclrtCallback function;
    void* argument;
    std::shared_ptr<Signal> done;
  };

  std::deque<Call> calls;
  std::condition_variable changed;
  bool closed = false;
  uint64_t thread = 0;
  int streams = 0;
};

namespace {

using Subscribers = std::map<uint64_t, std::shared_ptr<Mailbox>>;

void post(Lock& lock, const std::shared_ptr<Stream>& stream, std::shared_ptr<Mailbox> mailbox,
          aclrtCallback function, void* argument, bool blocking) {
  const Mailbox::Call call{function, argument, std::make_shared<Signal>()};
  if (check::is_on()) check::callback_queued();
  scheduler().submit(lock, stream, Marker([mailbox, call](bool cancelled) {
                       if (cancelled || mailbox->closed) return scheduler().set(*call.done);
                       call.done->is_set = false;  // A graph may have made the call before.
                       // The callback may tell any thread how far the stream has come.
                       if (check::is_on()) check::announced(scheduler().marking());
                       mailbox->calls.push_back(call);
                       mailbox->changed.notify_one();
                     }));
  if (blocking) scheduler().submit(lock, stream, call.done);
}

// Returns false if no call came before the deadline or the closing of the mailbox.
bool deliver(Lock& lock, Mailbox& mailbox, Clock::time_point deadline) {
  const auto has_news = [&] { return !mailbox.calls.empty() || mailbox.closed; };
  if (deadline == kForever) {
    mailbox.changed.wait(lock, has_news);
  } else {
    mailbox.changed.wait_until(lock, deadline, has_news);
  }
  if (mailbox.calls.empty()) return false;
  const Mailbox::Call call = mailbox.calls.front();
  mailbox.calls.pop_front();
  lock.unlock();
  in_callback = true;
  call.function(call.argument);
  in_callback = false;
  lock.lock();
  scheduler().set(*call.done);
  return true;
}

[[noreturn]] void fail_mixed() {
  fail(ACL_ERROR_RT_STREAM_SUBSCRIBE,
       "a stream takes either aclrtLaunchHostFunc or one subscribed thread, and this one has its "
       "choice already");
}

}  // namespace

void launch_host_function(Lock& lock, const std::shared_ptr<Stream>& stream, aclrtCallback function,
                          void* argument) {
  if (stream->subscriber) fail_mixed();
  auto& mailbox = stream->context->host_functions;
  if (!mailbox) {
    const auto fresh = std::make_shared<Mailbox>();
    start_thread("acl-host-func", [fresh] {
      Lock held = scheduler().lock();
      while (deliver(held, *fresh, kForever)) continue;
    });
    mailbox = fresh;
  }
  stream->has_host_functions = true;
  post(lock, stream, mailbox, function, argument, true);
}

void close_mailbox(Mailbox& mailbox) {
  mailbox.closed = true;
  for (; !mailbox.calls.empty(); mailbox.calls.pop_front()) {
    scheduler().set(*mailbox.calls.front().done);
  }
  mailbox.changed.notify_all();
}

void subscribe(Stream& stream, uint64_t thread) {
  if (stream.subscriber || stream.has_host_functions) fail_mixed();
  auto& mailbox = immortal<Subscribers>()[thread];
  if (!mailbox) mailbox = std::make_shared<Mailbox>();
  mailbox->thread = thread;
  ++mailbox->streams;
  stream.subscriber = mailbox;
}

void unsubscribe(Stream& stream, std::optional<uint64_t> thread) {
  const auto mailbox = stream.subscriber;
  if (thread && (!mailbox || mailbox->thread != *thread)) {
    fail(ACL_ERROR_RT_THREAD_SUBSCRIBE, "thread ", *thread, " is not subscribed to this stream");
  }
  stream.subscriber = nullptr;
  if (!mailbox || --mailbox->streams > 0) return;
  immortal<Subscribers>().erase(mailbox->thread);
  close_mailbox(*mailbox);
}

void launch_callback(Lock& lock, const std::shared_ptr<Stream>& stream, aclrtCallback function,
                     void* argument, bool blocking) {
  if (stream->has_host_functions) fail_mixed();
  if (!stream->subscriber) {
    fail(ACL_ERROR_RT_STREAM_NO_CB_REG,
         "no thread is subscribed to this stream; call aclrtSubscribeReport first");
  }
  post(lock, stream, stream->subscriber, function, argument, blocking);
}

void process_report(Lock& lock, Clock::time_point deadline) {
  const auto& subscribers = immortal<Subscribers>();
  const auto entry = subscribers.find(static_cast<uint64_t>(pthread_self()));
  if (entry == subscribers.end()) {
    fail(ACL_ERROR_RT_THREAD_SUBSCRIBE,
         "this thread is subscribed to no stream; pass its pthread id to aclrtSubscribeReport");
  }
  const auto mailbox = entry->second;
  if (!deliver(lock, *mailbox, deadline)) {
    fail(ACL_ERROR_RT_REPORT_TIMEOUT, "no callback was due in time");
  }
}

}  // namespace emu
