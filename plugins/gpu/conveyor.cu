// Pages come on a stream of their own, into two berths by turns, so a copy overlaps the kernels
// that read the page before:
//
//   copies    | 0 | 1 | 2 | 3 |
//   kernels       | 0 | 1 | 2 | 3 |
#include <array>
#include <memory>
#include <type_traits>

#include "graft/buffer.h"
#include "tree/conveyor.h"
#include "vendor.h"

namespace graft::gpu {
namespace {

struct Destroy {
  void operator()(GRAFT_VENDOR(Event_t) event) const { (void)GRAFT_VENDOR(EventDestroy)(event); }
  void operator()(GRAFT_VENDOR(Stream_t) stream) const {
    (void)GRAFT_VENDOR(StreamSynchronize)(stream);
    (void)GRAFT_VENDOR(StreamDestroy)(stream);
  }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy>;

Owned<GRAFT_VENDOR(Event_t)> MakeEvent() {
  GRAFT_VENDOR(Event_t) event = nullptr;
  Check(GRAFT_VENDOR(EventCreateWithFlags)(&event, GRAFT_VENDOR(EventDisableTiming)));
  return {event, {}};
}

Owned<GRAFT_VENDOR(Stream_t)> MakeStream() {
  GRAFT_VENDOR(Stream_t) stream = nullptr;
  Check(GRAFT_VENDOR(StreamCreateWithFlags)(&stream, GRAFT_VENDOR(StreamNonBlocking)));
  return {stream, {}};
}

class GpuConveyor final : public tree::Conveyor {
 public:
  GpuConveyor(Context context, int64_t page_bytes)
      : context_(context),
        page_bytes_(page_bytes),
        berths_{Berth{Buffer<uint8_t>(context)}, Berth{Buffer<uint8_t>(context)}} {}

  const uint8_t* Bring(int64_t page,
                       const std::function<std::span<const uint8_t>()>& fetch) override {
    BeginLaunches(context_.device());
    if (in_use_ != nullptr) Record(in_use_->vacated, StreamOf(context_));
    Berth& berth = *(in_use_ = &berths_[page % 2]);
    if (berth.page == page) return berth.bytes.data();
    if (berth.bytes.size() == 0) {
      berth.bytes.Resize(page_bytes_);
      Record(berth.vacated, StreamOf(context_));  // Memory is lent in the order of that stream.
    }
    Check(GRAFT_VENDOR(EventSynchronize)(berth.filled.get()));
    const std::span<const uint8_t> bytes = fetch();
    Check(GRAFT_VENDOR(StreamWaitEvent)(copies_.get(), berth.vacated.get(), 0));
    Check(GRAFT_VENDOR(MemcpyAsync)(berth.bytes.data(), bytes.data(), bytes.size(),
                                    GRAFT_VENDOR(MemcpyHostToDevice), copies_.get()));
    Record(berth.filled, copies_.get());
    Check(GRAFT_VENDOR(StreamWaitEvent)(StreamOf(context_), berth.filled.get(), 0));
    berth.page = page;
    return berth.bytes.data();
  }

 private:
  struct Berth {
    Buffer<uint8_t> bytes;
    int64_t page = -1;
    Owned<GRAFT_VENDOR(Event_t)> filled = MakeEvent();
    Owned<GRAFT_VENDOR(Event_t)> vacated = MakeEvent();
  };

  static void Record(const Owned<GRAFT_VENDOR(Event_t)>& event, GRAFT_VENDOR(Stream_t) stream) {
    Check(GRAFT_VENDOR(EventRecord)(event.get(), stream));
  }

  Context context_;
  int64_t page_bytes_;
  std::array<Berth, 2> berths_;
  Berth* in_use_ = nullptr;
  Owned<GRAFT_VENDOR(Stream_t)> copies_ = MakeStream();
};

}  // namespace
}  // namespace graft::gpu

std::unique_ptr<graft::tree::Conveyor> graft::tree::MakeConveyor(Context context,
                                                                 int64_t page_bytes) {
  BeginLaunches(context.device());
  return std::make_unique<gpu::GpuConveyor>(context, page_bytes);
}
